"""Giving each sentence the views that a model needs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from brutus.ccg.categories import GLUE
from brutus.core.arrays import Ints, offsets_by_owner, offsets_of
from brutus.core.documents import Document
from brutus.core.errors import ModelError
from brutus.core.parses import Parses
from brutus.core.propositions import PredicateKinds
from brutus.core.sentences import Sentence
from brutus.core.trees import Tree
from brutus.model.model import Model
from brutus.pipeline.passages import Text

if TYPE_CHECKING:
    from brutus.parser.parser import Parser

_REMEDIES = {
    "ccg": "give CCG derivations as the input",
    "cfg": "pass --trees",
    "dependencies": "pass --dependencies",
}
# At worst, the paths from each verb to each word take memory in the cube of a sentence's length.
_CUBES_AT_ONCE = 25_000_000  # about 20,000 words of news
_CUTTING_POINTS = ({".", "!", "?", ";"}, {":", "--", "..."}, {","})


def parse(
    text: Text, model: Model, predicates: PredicateKinds = "all"
) -> Iterator[tuple[Parses, Ints]]:
    """The sentences that have words, some at a time, with their part of `text.given`.

    A sentence that is too long for the parser comes in pieces.
    """
    given = [_given(p.document, model) for p in text.passages if p.split.forms]
    if not (model.parser_folder and given):
        yield Parses.of(given), text.given
        return
    starts = text.first_word[text.first_sentence].tolist()
    own = dict(zip((span for span in pairwise(starts) if span[0] < span[1]), given, strict=True))
    bounds = _piece_bounds(text)
    cubes = np.cumsum(np.diff(bounds).astype(np.int64) ** 3)
    part = (cubes - 1) * -(-cubes[-1] // _CUBES_AT_ONCE) // cubes[-1]
    for first, last in pairwise(np.unique(offsets_by_owner(part, part[-1] + 1))):
        some, words = bounds[first : last + 1], slice(bounds[first], bounds[last])
        parses = parser_of(model).parse(
            text.words.take(words), some - some[0], text.given[words], predicates == "verbs"
        )
        if any(sentence.views for sentence in given):
            pairs = zip(pairwise(some.tolist()), parses.sentences(), strict=True)
            merged = Parses.of([_completed(own.get(span), parsed) for span, parsed in pairs])
            parses = merged._replace(scores=parses.scores, entities=parses.entities)
        yield parses, text.given[words]
        del parses  # its scores, before the next are made


def _piece_bounds(text: Text) -> Ints:
    from brutus.parser.inputs import MAX_WORDS  # slow to import, and parser output needs none

    bounds = [text.first_word]
    for sentence in np.flatnonzero(np.diff(text.first_word) > MAX_WORDS).tolist():
        words = np.arange(*text.first_word[sentence : sentence + 2], dtype=np.int32)
        bounds.append(words[list(cuts(text.words.at(words).tolist(), MAX_WORDS))[:-1]])
    return np.unique(np.concatenate(bounds))


@lru_cache(maxsize=4)
def parser_of(model: Model) -> Parser:
    from brutus.parser.parser import Parser

    folder = parser_folder_of(model)
    try:
        return Parser(folder, model.labels_nonverbal)
    except Exception as error:  # ONNX Runtime's errors have no common base
        raise ModelError(f"{folder}: the model's parser cannot be loaded: {error}") from error


def parser_folder_of(model: Model) -> Path:
    if not model.parser_folder:
        raise ModelError(f"the model {model.name} has no parser; name one that has, such as news")
    return model.parser_folder


def _given(document: Document, model: Model) -> Sentence:
    """The views that came with a document, less any that the model would misread."""
    given, source = document.sentence or Sentence(()), document.source
    if given.dependencies and not _knows(model, given.dependencies.relations):
        if not model.parser_folder:
            raise ModelError(
                f"{source}: the model {model.name} learnt another dependency scheme than "
                "this input's; give it the scheme it learnt, or train a model on yours"
            )
        given = replace(given, dependencies=None)
    if not model.parser_folder and (views := sorted(model.views - given.views)):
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


def whole_sentences(pieces: Sequence[Sentence], first_word: Ints) -> list[Sentence]:
    """The parse of each of a text's sentences, with the pieces of a long one glued together."""
    first = np.searchsorted(offsets_of(len(piece.words) for piece in pieces), first_word)
    return [_glued(pieces[start:end]) for start, end in pairwise(first)]


def _glued(pieces: Sequence[Sentence]) -> Sentence:
    if len(pieces) < 2:
        return next(iter(pieces), Sentence(()))
    trees = [piece.derivation for piece in pieces if piece.derivation]
    labels = (*chain.from_iterable(tree.labels for tree in trees), GLUE)
    arities = (*chain.from_iterable(tree.arities for tree in trees), len(trees))
    words = tuple(chain.from_iterable(piece.words for piece in pieces))
    return Sentence(words, derivation=Tree(labels, arities), fragments=True)


def _completed(given: Sentence | None, parsed: Sentence) -> Sentence:
    """The input's own views win over the parser's."""
    if not (given and given.views):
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
