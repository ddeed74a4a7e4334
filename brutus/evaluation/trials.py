"""Gold sentences, each with what the model is shown of it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from brutus.core.errors import InputError
from brutus.core.sentences import Sentence
from brutus.core.trees import Span
from brutus.formats.parses.alignment import Alignment, align, spelling


class Trial(NamedTuple):
    """`shown` is None if the sentence has no parse. Its tokens may differ from the gold ones."""

    gold: Sentence
    shown: Sentence | None
    alignment: Alignment

    def to_gold(self, span: Span) -> Span | None:
        return _carry(span, *self.alignment)

    def to_shown(self, span: Span) -> Span | None:
        return _carry(span, *reversed(self.alignment))


def from_tokens(gold: Sequence[Sentence], source: str) -> list[Trial]:
    if not all(all(sentence.words) for sentence in gold):
        advice = "join them with convert_treebank.py --dependencies, and score its output"
        raise InputError(source, None, f"skeletons have no words to label; {advice}")
    return [_trial(sentence, Sentence(sentence.words)) for sentence in gold]


def from_parses(gold: Sequence[Sentence], parses: Iterable[Sentence], source: str) -> list[Trial]:
    """Parses are found by their words. The id decides between sentences with the same words."""
    by_id: dict[tuple[str, str], Sentence] = {}
    by_words: dict[str, Sentence] = {}
    for parse in parses:
        by_id[parse.id, spelling(parse.words)] = parse
        by_words.setdefault(spelling(parse.words), parse)
    by_words.pop("", None)
    trials = []
    for sentence in gold:
        key = spelling(sentence.words)
        found = by_id.get((sentence.id, key)) or by_words.get(key)
        shown = replace(found, propositions=None) if found and found.derivation else None
        trials.append(_trial(sentence, shown))
    if not any(trial.shown for trial in trials):
        raise InputError(source, None, "no derivation here has the words of a gold sentence")
    return trials


def _trial(gold: Sentence, shown: Sentence | None) -> Trial:
    return Trial(gold, shown, align(gold.words, shown.words if shown else ()))


def _carry(span: Span, sources: Sequence[int], targets: Sequence[int]) -> Span | None:
    """The words of the other tokenisation that overlap a span."""
    start, end = span
    words = [word for word, source in enumerate(sources) if start <= source < end]
    words += [word for word in targets[start:end] if word >= 0]
    return (min(words), max(words) + 1) if words else None
