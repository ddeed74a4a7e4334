"""What a run tells its user at the end."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import islice

from brutus.core.documents import Reject
from brutus.core.errors import BrutusError, InputError
from brutus.core.settings.running import RunSettings
from brutus.corpus.committing import Commit
from brutus.corpus.parts import read_rejects
from brutus.corpus.planning import is_due
from brutus.corpus.sources import allows_rejects
from brutus.corpus.state import Counts, Snapshot, Source, total

EXAMPLES = 5


@dataclass(repr=False)
class Summary:
    output: str
    started: datetime
    seconds: float = 0.0
    inputs: int = 0  # listed by this run
    inputs_labelled: int = 0  # finished by this run
    inputs_stored: int = 0
    labelled: Counts = Counts()  # noqa: RUF009  # by this run
    listed: Counts = Counts()  # noqa: RUF009  # of the listed inputs, by any run
    stored: Counts = Counts()  # noqa: RUF009  # of the whole folder
    gone: int = 0  # inputs that are no longer listed, whose rows stay
    pruned: int = 0
    renamed: int = 0  # gone inputs of which a listed one has replaced all or most
    changed: Sequence[str] = ()  # while they were being read
    outdated: Sequence[str] = ()  # whose new version has too many rejects to replace their rows
    emptied: Sequence[str] = ()  # which have rows, and would now have none
    lost: Sequence[str] = ()  # which lack rows that could not be labelled again
    lost_parts: list[str] = field(default_factory=list)  # found by this run
    has_new_loss: bool = False
    reject_files: Sequence[str] = ()
    first_rejects: Sequence[Reject] = ()
    too_many_rejects: bool = False
    retry_may_help: bool = False  # the rejects would be few enough without Brutus's own failures
    is_drop_pending: bool = False  # a --prune or --overwrite has not been carried out

    @property
    def succeeded(self) -> bool:
        return not (self.too_many_rejects or self.changed or self.emptied or self.has_new_loss)

    def __repr__(self) -> str:
        return "\n".join([*self._totals(), *self._problems()])

    def _totals(self) -> Iterator[str]:
        now, stored = self.labelled, self.stored
        if self.inputs_labelled or any(now):
            yield (
                f"Labelled {count(self.inputs_labelled, 'file')} in "
                f"{timedelta(seconds=round(self.seconds))}: {count(now.documents, 'document')}, "
                f"{count(now.words, 'word')}, {now.words / self.seconds:,.0f} words/s."
            )
        else:
            yield "Nothing new to label."
        yield (
            f"{self.output} holds {count(stored.sentences, 'sentence')} of "
            f"{count(self.inputs_stored, 'file')}: "
            f"{count(stored.documents + stored.rejects, 'document')} in = "
            f"{stored.documents:,} labelled + {stored.rejects:,} rejected."
        )
        if stored.foreign:
            yield f"{count(stored.foreign, 'foreign document')}: not English, so no propositions."
        if stored.no_parses:
            yield f"The input's parser had given up on {count(stored.no_parses, 'sentence')}."
        if self.renamed:
            yield f"Replaced the rows of {count(self.renamed, 'file')} now under another name."
        if self.pruned:
            yield f"Pruned the rows of {count(self.pruned, 'file')}."
        if self.gone:
            yield f"Kept the rows of {count(self.gone, 'file')} no longer listed (see --prune)."

    def _problems(self) -> Iterator[str]:
        rejects = [str(InputError(r.source, r.line, r.cause)) for r in self.first_rejects]
        for heading, lines in {
            f"Rejects, all of which are in {' '.join(self.reject_files)}:": rejects,
            "Lost parts, which were deleted or cut short:": self.lost_parts,
            "Rows of these files are lost; restore the part or the file:": self.lost,
            "Kept older rows, as the new version is unreadable or has rejects:": self.outdated,
            "Kept older rows, as these files are empty or would give no rows:": self.emptied,
            "Changed or vanished during the run, a broken link, or unseen by executors; any older "
            "rows stay:": self.changed,
        }.items():
            if lines:
                yield from (heading, *examples(lines))
        if failures := self.listed.failures:
            yield f"Brutus failed on {count(failures, 'document')}, which the next run tries again."
        if self.is_drop_pending:
            yield "Nothing was deleted, as the run did not succeed."
        for advice, is_needed in {
            "run the same command again": self.changed
            or (self.too_many_rejects and self.retry_may_help),
            "correct or remove the rejected input, or raise --max-rejected": (
                self.too_many_rejects and not self.retry_may_help
            ),
            "restore the files that give no rows, or remove them from the input": self.emptied,
            "restore the lost rows, or run again to go on without them": self.has_new_loss,
        }.items():
            if is_needed:
                yield f"No _SUCCESS: {advice}."


class IncompleteError(BrutusError):
    """A run published what it could, but did not succeed."""

    def __init__(self, summary: Summary) -> None:
        super().__init__(summary)
        self.summary = summary


def summarize(
    so_far: Summary,
    commit: Commit,
    snapshot: Snapshot,
    base: Snapshot,
    sources: Sequence[Source],
    settings: RunSettings,
) -> Summary:
    """`base` is what the run has labelled into: the snapshot, or its draft."""
    listed = {s.uri: known for s in sources if (known := base.inputs.get(s.uri))}
    is_draft, is_allowed = base is not snapshot, allows_rejects(settings, sources, listed)
    reject_files = [
        commit.uri(part)
        for part in base.parts
        if part.holds_rejects and any(uri in listed for uri in part.sources)
    ]
    rejects = (r.reject for file in reject_files for r in read_rejects(file) if r.source in listed)
    outdated = [uri for uri, known in listed.items() if known.outdated and known.counts.rejects]
    emptied = [
        uri
        for uri, known in listed.items()
        if (known.outdated and not known.counts.rejects)
        or (not known.has_rows and uri in snapshot.inputs and snapshot.inputs[uri].has_rows)
    ]
    gone = len(snapshot.inputs) - sum(source.uri in snapshot.inputs for source in sources)
    is_drop_pending = is_draft or (settings.prune and bool(gone))
    if is_drop_pending and snapshot.has_rows and not any(k.has_rows for k in listed.values()):
        emptied = list(listed)  # as wrong an input as one that matches nothing
    return replace(
        so_far,
        inputs=len(sources),
        inputs_stored=len(snapshot.inputs),
        listed=total(known.counts for known in listed.values()),
        stored=total(known.counts for known in snapshot.inputs.values()),
        gone=gone,
        changed=[s.uri for s in sources if is_due(s, listed.get(s.uri), is_allowed)],
        outdated=outdated,
        emptied=emptied,
        lost=[uri for uri, known in snapshot.inputs.items() if known.lost],
        reject_files=_few(reject_files) if is_draft else [f"{so_far.output}/_rejects-*"],
        first_rejects=list(islice(rejects, EXAMPLES)),
        too_many_rejects=not is_allowed,
        retry_may_help=allows_rejects(settings, sources, listed, failures=False),
        is_drop_pending=is_drop_pending,
    )


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def examples(lines: Sequence[str], most: int = EXAMPLES) -> Iterable[str]:
    return (f"  {line}" for line in _few(lines, most))


def _few(lines: Sequence[str], most: int = EXAMPLES) -> list[str]:
    return [*lines[:most], *([f"and {len(lines) - most:,} more"] if len(lines) > most else [])]
