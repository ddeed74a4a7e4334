"""What a run tells its user at the end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from brutus.core.documents import Reject
from brutus.core.errors import BrutusError, InputError
from brutus.corpus.state import Counts

EXAMPLES = 5


@dataclass(frozen=True, repr=False)
class Summary:
    output: str
    started: datetime
    seconds: float
    inputs: int  # listed by this run
    inputs_labelled: int  # finished by this run
    labelled: Counts  # by this run
    stored: Counts  # of the listed inputs, by any run
    gone: int  # inputs that are no longer listed, whose rows stay
    pruned: int
    changed: Sequence[str]  # while they were being read
    outdated: Sequence[str]  # whose new version is wholly unreadable
    first_rejects: Sequence[Reject]
    too_many_rejects: bool

    @property
    def succeeded(self) -> bool:
        return not self.too_many_rejects and not self.changed

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        now, stored = self.labelled, self.stored
        if self.inputs_labelled or any(now):
            yield (
                f"Labelled {count(self.inputs_labelled, 'file')} in {duration(self.seconds)}: "
                f"{count(now.documents, 'document')}, {count(now.words, 'word')}, "
                f"{now.words / self.seconds:,.0f} words/s."
            )
        else:
            yield "Nothing new to label."
        yield (
            f"{self.output} holds {count(stored.sentences, 'sentence')} of "
            f"{count(self.inputs, 'listed file')}: "
            f"{count(stored.documents + stored.rejects, 'document')} in = "
            f"{stored.documents:,} labelled + {stored.rejects:,} rejected."
        )
        if stored.no_parses:
            yield f"The input's parser had given up on {count(stored.no_parses, 'sentence')}."
        if self.pruned:
            yield f"Pruned the rows of {count(self.pruned, 'file')}."
        if self.gone:
            yield f"Kept the rows of {count(self.gone, 'file')} no longer listed (see --prune)."
        if stored.rejects:
            yield f"Rejects, all of which are in {self.output}/_rejects-*:"
            yield from (f"  {InputError(r.source, r.line, r.cause)}" for r in self.first_rejects)
        if self.outdated:
            yield "Kept older rows, as the new version is wholly unreadable:"
            yield from examples(self.outdated)
        if self.changed:
            yield "Changed or vanished during the run, or unseen by executors; any older rows stay:"
            yield from examples(self.changed)
            yield "No _SUCCESS: run the same command again."
        if self.too_many_rejects:
            yield "No _SUCCESS: correct or remove the rejected input, or raise --max-rejected."


class IncompleteError(BrutusError):
    """A run published its good rows, but has too many rejects or an input that changed."""

    def __init__(self, summary: Summary) -> None:
        super().__init__(summary)
        self.summary = summary


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))


def examples(lines: Sequence[str], most: int = EXAMPLES) -> Iterator[str]:
    yield from (f"  {line}" for line in lines[:most])
    if len(lines) > most:
        yield f"  and {len(lines) - most:,} more"
