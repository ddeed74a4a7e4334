"""Show why a sentence got its labels.

Prints the derivation, each verb's predicted argument mapping, and for each argument the step that
decided it, with the features that weighed most.
Weights are in log-odds, and numbered features are the paper's.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from brutus.core.documents import Document, Entry, Reject
from brutus.core.errors import InputError, SettingsError
from brutus.core.trees import Tree

if TYPE_CHECKING:
    from brutus.core.arrays import Ints
    from brutus.core.parses import Parses
    from brutus.labeling.explanation import Explanation, Reason
    from brutus.model.model import Model


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = """\
examples:
  brutus explain "The car that Robin fixed broke down."
  brutus explain --input parses.auto --top 3"""
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("text", nargs="?", metavar="SENTENCE", help="the text, in quotes")
    source.add_argument("--input", metavar="URI", help="a file of text or of CCG derivations")
    add = parser.add_argument
    add("--model", metavar="M", help="a name, folder or URI (default: news; ccg for derivations)")
    add("--top", type=int, default=4, metavar="N", help="features in favour to show (default: 4)")


def run(arguments: Namespace) -> int:
    from brutus.model.folder import load_model
    from brutus.pipeline.parsing import parse
    from brutus.pipeline.passages import Text, passages_of
    from brutus.pipeline.stream import default_model

    if arguments.top < 1:
        raise SettingsError("--top must be at least 1")
    for document in _documents(arguments):
        model = load_model(arguments.model or default_model(document))
        for passage in passages_of(document, presplit=False):
            for parses, given in parse(Text([passage]), model):
                print(*map(_printable, _explain(model, parses, given, arguments.top)), sep="\n")
    return 0


def _explain(model: Model, parses: Parses, given: Ints, top: int) -> Iterator[str]:
    import numpy as np

    from brutus.core.propositions import KINDS
    from brutus.labeling.explanation import explain
    from brutus.labeling.labeler import label

    analysis, _, found = decision = label(model, parses, given)
    words, predicates = parses.words.tolist(), analysis.predicates
    mappings = dict(
        zip(predicates.verbs.tolist(), analysis.headwords.mappings.tolist(), strict=True)
    )
    bounds = pairwise(parses.first_word)
    for derivation, (first, last) in zip(parses.derivations.split(), bounds, strict=True):
        yield from (" ".join(words[first:last]), "", *_draw(derivation, words[first:last]), "")
        own = range(*np.searchsorted(predicates.word, [first, last]))
        if not own:
            yield from ("No word here has a roleset.", "")
        for number in own:
            word, kind = predicates.word[number], KINDS[predicates.kind[number]]
            note = f"mapping {mappings[number]}" if kind == "verb" else kind
            category = analysis.batch.categories[word]
            yield f"{words[word]}: {predicates.roleset[number]}  {category}  {note}"
            for at in np.flatnonzero(found.predicate == number).tolist():
                phrase = " ".join(words[found.start[at] : found.end[at]])
                yield f"  {found.role[at]}: {phrase}  (confidence {found.confidence[at]:.2f})"
                yield from _describe(explain(model, decision, at), found.role[at], words, top)
            yield ""


def _documents(arguments: Namespace) -> Iterator[Document]:
    from brutus.core.settings.reading import ReadSettings
    from brutus.formats.documents.fields import text_document
    from brutus.formats.documents.sources import read_uri

    entries: Iterable[Entry]
    if arguments.input:
        entries = read_uri(arguments.input, ReadSettings())
    elif (arguments.text or "").strip():
        entries = [text_document("the sentence", 0, "", arguments.text)]
    else:
        raise SettingsError("the sentence is empty")
    for entry in entries:
        if isinstance(entry, Reject):
            raise InputError(entry.source, entry.line, entry.cause)
        if isinstance(entry, Document):
            yield entry


def _draw(derivation: Tree, words: Sequence[str]) -> Iterator[str]:
    """One node a line, from the root down."""
    children, spans = list(derivation.children()), derivation.spans()
    waiting = [(len(children) - 1, "", "")]
    while waiting:
        node, branch, trunk = waiting.pop()
        word = "" if children[node] else f"  {words[spans[node][0]]}"
        yield f"{branch}{derivation.labels[node]}{word}"
        for place, child in enumerate(reversed(children[node])):
            waiting.append(
                (child, trunk + ("├ " if place else "└ "), trunk + ("│ " if place else "  "))
            )


def _describe(why: Explanation, role: str, words: Sequence[str], top: int) -> Iterator[str]:
    ranked, grounds, rule = why
    if ranked is not None:
        yield "    Decided by the span ranker:"
        yield from _weighed(ranked, top)
    elif grounds:
        yield "    Decided by projection from its headword."
    else:
        yield f"    Decided by the rule for {rule}."
    if grounds:
        yield f'    Why "{words[grounds.headword]}" heads an argument:'
        yield from _weighed(grounds.identified, top)
        yield f"    Why {role}" + (f" and not {grounds.rival}:" if grounds.rival else ":")
        yield from _weighed(grounds.labelled, top)


def _weighed(reasons: Sequence[Reason], top: int) -> Iterator[str]:
    """The strongest reasons for, then the strongest against."""
    shown = [*reasons[:top], *(reason for reason in reasons[top:][-1:] if reason.weight < 0)]
    return (f"      {weight:+.2f}  {feature} = {value}" for feature, value, weight in shown)


def _printable(line: str) -> str:
    """Without the control characters by which a text could steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in line)
