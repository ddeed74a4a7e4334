"""A training example: words, and whichever labels its corpus has for them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import msgspec

from brutus.core.propositions import Argument, Kind, Proposition
from brutus.core.sentences import Sentence
from brutus.core.trees import Span
from brutus.parser.brackets import labelled_spans

YES, NO, UNLABELLED = "yes", "no", ""
ROOT, NO_HEAD = -1, -2
UNNAMED_OR_OTHER = "O|other"  # an entity tag, from a corpus that does not mark the type `other`
PREDICATE_HEADS: dict[Kind, str] = {"verb": "verbs", "noun": "nouns", "adjective": "adjectives"}


class Example(msgspec.Struct, frozen=True, omit_defaults=True):
    words: tuple[str, ...]
    labels: dict[str, tuple[str, ...]] = {}  # for each head that labels words, a label a word
    heads: tuple[int, ...] = ()  # dependency heads
    brackets: tuple[tuple[int, int, str], ...] = ()
    propositions: tuple[Proposition, ...] = ()


def example_of(sentence: Sentence, complete: Iterable[Kind] = ("verb",)) -> Example:
    """`complete` has the kinds of predicate that the corpus marks everywhere.

    For any other kind, an unmarked word may still be a predicate, and is no negative example.
    """
    words, propositions = sentence.words, sentence.all_propositions
    labels: dict[str, Sequence[str]] = {
        "tags": sentence.tags or (),
        "supertags": sentence.derivation.leaves() if sentence.derivation else (),
        "relations": sentence.dependencies.relations if sentence.dependencies else (),
    }
    for kind, head in PREDICATE_HEADS.items():
        marked = {proposition.verb for proposition in propositions if proposition.kind == kind}
        other = NO if kind in complete and sentence.propositions is not None else UNLABELLED
        labels[head] = [YES if word in marked else other for word in range(len(words))]
    brackets = labelled_spans(sentence.tree) if sentence.tree else {}
    return Example(
        words,
        {head: tuple(own) for head, own in labels.items() if any(own)},
        sentence.dependencies.heads if sentence.dependencies else (),
        tuple((start, end, chain) for (start, end), chain in brackets.items()),
        tuple(propositions),
    )


def rearranged(example: Example, order: Sequence[int]) -> Example:
    """The example with the words at these positions alone, in this order."""
    moved = {old: new for new, old in enumerate(order)} | {ROOT: ROOT}

    def span(start: int, end: int) -> Span | None:
        places = [moved[word] for word in range(start, end) if word in moved]
        return (min(places), max(places) + 1) if places else None

    def arguments(proposition: Proposition) -> tuple[Argument, ...]:
        spans = ((a.role, span(a.start, a.end)) for a in proposition.arguments)
        return tuple(Argument(role, *new) for role, new in spans if new)

    return Example(
        tuple(example.words[old] for old in order),
        {head: tuple(own[old] for old in order) for head, own in example.labels.items()},
        example.heads and tuple(moved.get(example.heads[old], NO_HEAD) for old in order),
        tuple((*new, chain) for start, end, chain in example.brackets if (new := span(start, end))),
        tuple(
            replace(proposition, verb=moved[proposition.verb], arguments=arguments(proposition))
            for proposition in example.propositions
            if proposition.verb in moved
        ),
    )


def without_closing_commas(example: Example) -> Example:
    """Treebanks differ on whether an appositive's closing comma is inside its phrase.

    The network learns that it is not, and the labeler's comma rule puts it back for news.
    """

    def trimmed(start: int, end: int) -> Span:
        return start, end - (end - start > 1 and example.words[end - 1] == ",")

    def arguments(proposition: Proposition) -> tuple[Argument, ...]:
        return tuple(Argument(a.role, *trimmed(a.start, a.end)) for a in proposition.arguments)

    return msgspec.structs.replace(
        example,
        brackets=tuple((*trimmed(start, end), chain) for start, end, chain in example.brackets),
        propositions=tuple(replace(p, arguments=arguments(p)) for p in example.propositions),
    )
