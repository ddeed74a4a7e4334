"""Giving a sentence the views that a model needs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from brutus.ccg.categories import GLUE
from brutus.core.errors import InputError, ModelError
from brutus.core.sentences import Sentence
from brutus.core.settings.reading import MAX_SENTENCE_WORDS
from brutus.core.trees import Tree
from brutus.model.model import Model
from brutus.parser.evidence import Evidence
from brutus.pipeline.passages import Passage
from brutus.text.spelling import plain

if TYPE_CHECKING:
    from brutus.parser.parser import Parser

_REMEDIES = {
    "ccg": "give CCG derivations as the input",
    "cfg": "pass --trees",
    "dependencies": "pass --dependencies",
}
_CUTTING_POINTS = ({".", "!", "?", ";"}, {":", "--", "..."}, {","})


class Piece(NamedTuple):
    """A sentence that is ready to label, or part of one that was too long to parse whole."""

    first_word: int
    sentence: Sentence
    predicates: tuple[int, ...] | None
    evidence: Evidence | None = None


def pieces_of(passages: Sequence[Passage], model: Model) -> list[list[Piece]]:
    """Each passage's pieces. Those that need the parser go through it together."""
    given = [_checked(passage, model) for passage in passages]
    pieces = [[Piece(0, s, p.document.predicates)] for s, p in zip(given, passages, strict=True)]
    unparsed = [
        place
        for place, sentence in enumerate(given)
        if sentence.words and (model.reads_encoder or not model.views <= sentence.views)
    ]
    if not (unparsed and model.parser_folder):
        return pieces
    from brutus.parser.parser import MAX_WORDS  # ONNX Runtime is slow to import

    words = {place: tuple(map(plain, given[place].words)) for place in unparsed}
    parts = [(at, *edges) for at in unparsed for edges in pairwise(cuts(words[at], MAX_WORDS))]
    parses = parser_of(model).parse([words[place][start:end] for place, start, end in parts])
    for (place, start, end), (parsed, evidence) in zip(parts, parses, strict=True):
        verbs = passages[place].document.predicates
        inside = verbs and tuple(verb - start for verb in verbs if start <= verb < end)
        sentence = _completed(given[place], parsed) if end - start == len(words[place]) else parsed
        piece = Piece(start, sentence, inside, evidence)
        pieces[place] = [*pieces[place], piece] if start else [piece]
    return pieces


def parser_of(model: Model) -> "Parser":
    return _parser(parser_folder_of(model), model.fingerprint)


def parser_folder_of(model: Model) -> Path:
    if not model.parser_folder:
        raise ModelError(f"the model {model.name} has no parser; name one that has, such as news")
    return model.parser_folder


def _checked(passage: Passage, model: Model) -> Sentence:
    """The passage's sentence, less any view that the model would misread."""
    given, source = passage.sentence, passage.document.source
    if len(given.words) > MAX_SENTENCE_WORDS:
        cause = f"the sentence is over the limit of {MAX_SENTENCE_WORDS:,} words; split it"
        raise InputError(source, passage.document.line, cause)
    if given.dependencies and not _knows(model, given.dependencies.relations):
        if not model.parser_folder:
            raise ModelError(
                f"{source}: the model {model.name} learnt another dependency scheme than "
                "this input's; give it the scheme it learnt, or train a model on yours"
            )
        given = replace(given, dependencies=None)
    if given.words and not model.parser_folder and (views := sorted(model.views - given.views)):
        raise ModelError(
            f"{source}: the model {model.name} needs the {' and '.join(views)} "
            f"view, and has no parser to supply it; {' and '.join(_REMEDIES[v] for v in views)}, "
            "or use --model news"
        )
    return given


def cuts(words: Sequence[str], longest: int) -> Iterator[int]:
    """Where pieces start, and the end. A cut follows the strongest punctuation within reach."""
    start = 0
    yield start
    while len(words) - start > longest:
        reach = min(longest, len(words) - start - longest // 4)  # leave no scrap at the end
        places = range(start + reach, start + longest // 3, -1)
        marked = (cut for marks in _CUTTING_POINTS for cut in places if words[cut - 1] in marks)
        start = next(marked, start + reach)
        yield start
    yield len(words)


def rejoined(pieces: Sequence[Piece]) -> Sentence:
    """One sentence whose derivation holds those of all the pieces."""
    if len(pieces) == 1:
        return pieces[0].sentence
    trees = [piece.sentence.derivation for piece in pieces if piece.sentence.derivation]
    labels = (*chain.from_iterable(tree.labels for tree in trees), GLUE)
    arities = (*chain.from_iterable(tree.arities for tree in trees), len(trees))
    words = tuple(chain.from_iterable(piece.sentence.words for piece in pieces))
    return Sentence(words, derivation=Tree(labels, arities), fragments=True)


def _completed(given: Sentence, parsed: Sentence) -> Sentence:
    """The input's own views win over the parser's."""
    if not given.views:
        return parsed
    return replace(
        parsed,
        tags=given.tags or parsed.tags,
        derivation=given.derivation or parsed.derivation,
        indexed_categories=given.indexed_categories,
        tree=given.tree or parsed.tree,
        dependencies=given.dependencies or parsed.dependencies,
        fragments=given.fragments if given.derivation else parsed.fragments,
    )


def _knows(model: Model, relations: Sequence[str]) -> bool:
    """Whether these relations are of the scheme that the model learnt, if it uses any."""
    known = set(model.description.relations)
    if "dependencies" not in model.views or not known or len(relations) < 3:
        return True
    return 2 * sum(name in known for name in relations) >= len(relations)


@lru_cache(maxsize=4)
def _parser(folder: Path, fingerprint: str) -> "Parser":
    from brutus.parser.parser import Parser

    try:
        return Parser(folder)
    except Exception as error:  # ONNX Runtime's errors have no common base
        raise ModelError(f"{folder}: the model's parser cannot be loaded: {error}") from error
