"""The next snapshot. Every stored row that leaves a folder leaves here, by one rule:

    Stored rows go only when their replacement is ready, or in a run that was itself asked to drop
    them and succeeds.

`apply_plan` only replaces rows, so any driver may finish any plan. `drop_inputs` is never part of
a plan, so a run that is abandoned leaves no deletion for another to carry out.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from brutus import storage
from brutus.core.jobs import Cluster
from brutus.core.records import RECORD_FORMAT_VERSION
from brutus.corpus.counting import add_digests
from brutus.corpus.ledger import Ledger, staged_name
from brutus.corpus.parts import Copy, Documents, copy_part, stage_records
from brutus.corpus.state import (
    Counts,
    Head,
    Input,
    Loss,
    Part,
    Receipt,
    Snapshot,
    Unit,
    total,
)

Inputs = dict[str, Input]
Selection = tuple[Part, Collection[str]]  # a part, and the inputs to take out of it

_NOTHING = Input("", Counts())
_NONE: Documents = {}


class Commit:
    """A commit in the making, on top of `head`."""

    def __init__(self, ledger: Ledger, head: Head, cluster: Cluster) -> None:
        self.ledger, self.head, self.cluster, self.files = ledger, head, cluster, ledger.files()

    def find(self, part: Part) -> storage.File | None:
        """The part's file, published or staged, unless it is missing or has another size."""
        file = self.files.get(part.name) or self.files.get(staged_name(part.name))
        return file if file and part.size in (None, file.size) else None

    def uri(self, part: Part) -> str:
        return self.ledger.uri(part.name if part.name in self.files else staged_name(part.name))


def _finished_inputs(units: Sequence[Unit], receipts: Mapping[int, Receipt], entry: int) -> Inputs:
    """The inputs of which every shard was read at the listed version."""
    inputs: Inputs = {}
    unfinished = set()
    for number, unit in enumerate(units):
        receipt = receipts.get(number)
        for source, *_ in unit:
            if not receipt or (counts := receipt.counts.get(source.uri)) is None:
                unfinished.add(source.uri)
                continue
            digest = receipt.digests.get(source.uri)
            if earlier := inputs.get(source.uri):
                counts = total([earlier.counts, counts])
                digest = digest and earlier.digest and add_digests([earlier.digest, digest])
            inputs[source.uri] = Input(source.version, counts, digest=digest, since=entry)
    return {uri: known for uri, known in inputs.items() if uri not in unfinished}


def apply_plan(
    commit: Commit,
    base: Snapshot,
    units: Sequence[Unit],
    receipts: Mapping[int, Receipt],
    allows_rejects: Callable[[Inputs], bool],
) -> tuple[Snapshot, int]:
    """`base` with a plan's finished inputs in it, and their number. The others stay as they are."""
    receipts = {n: r for n, r in receipts.items() if all(map(commit.find, r.parts))}
    finished = _finished_inputs(units, receipts, commit.head.number)
    retried = {s.source.uri for unit in units for s in unit if s.retried} & finished.keys()
    inputs = base.inputs | finished
    inputs |= {uri: _with_retried(base.inputs[uri], finished[uri]) for uri in retried}
    is_allowed = allows_rejects(inputs)

    labelled = finished.keys() - retried
    for uri in labelled & base.inputs.keys():
        inputs[uri] = _relabelled(base.inputs[uri], finished[uri], is_allowed)

    replaced = {uri for uri in labelled if not inputs[uri].outdated}
    selections: list[Selection] = [
        (part, labelled if part.holds_rejects else replaced) for part in base.parts
    ]
    arriving = replaced | retried
    for part in (part for receipt in receipts.values() for part in receipt.parts):
        wanted = finished if part.holds_rejects else arriving
        selections.append((part, {uri for uri in part.sources if uri not in wanted}))
    snapshot = replace(
        base,
        inputs=inputs,
        models=base.models.union(*(receipt.models for receipt in receipts.values())),
        runtimes=base.runtimes.union(*(receipt.runtimes for receipt in receipts.values())),
    )
    return with_parts(commit, snapshot, selections, retried), len(finished)


def drop_inputs(
    commit: Commit, base: Snapshot, dropped: set[str], doubled: Documents = _NONE
) -> Snapshot:
    """`doubled` are documents to take out of the inputs that stay."""
    inputs = {uri: known for uri, known in base.inputs.items() if uri not in dropped}
    selections = [(part, dropped) for part in base.parts]
    return with_parts(commit, replace(base, inputs=inputs), selections, doubled=doubled)


def with_parts(
    commit: Commit,
    snapshot: Snapshot,
    selections: Iterable[Selection],
    retried: Collection[str] = (),
    doubled: Documents = _NONE,
) -> Snapshot:
    """The snapshot with these parts for its own. Those that must change are copied."""
    assert snapshot.spec
    older = {part.name for part in snapshot.parts}
    parts, copies = [], []
    for part, dropped in selections:
        kept = {uri for uri in part.sources if uri not in dropped}
        has_old_rejects = part.holds_rejects and part.name in older
        redone = {uri for uri in kept if uri in retried} if has_old_rejects else set()
        skipped = {} if part.holds_rejects else {uri: doubled[uri] for uri in kept & doubled.keys()}
        if kept and (redone or skipped or len(kept) < len(part.sources)):
            copies.append(Copy(commit.uri(part), part, kept, redone, skipped))
        elif kept:
            parts.append(part)

    # All parts have one schema. Older ones are upgraded when the first newer one joins them.
    formats = {part.record_format for part in parts if not part.holds_rejects}
    if RECORD_FORMAT_VERSION in formats or any(not copy.part.holds_rejects for copy in copies):
        copies += [Copy(commit.uri(p), p, {*p.sources}, set(), {}) for p in parts if _is_older(p)]
        parts = [part for part in parts if not _is_older(part)]

    place = commit.ledger, commit.head
    copy = partial(copy_part, *place, snapshot.spec.format)
    parts += [part for part in commit.cluster.run(copy, [*enumerate(copies)]) if part.sources]
    if all(part.holds_rejects for part in parts):  # readers fail on a folder with no part
        parts.append(stage_records(*place, 0, snapshot.spec.format, []))
    return replace(snapshot, parts=sorted(parts), losses=_open_losses(snapshot))


def _relabelled(old: Input, new: Input, rejects_allowed: bool) -> Input:
    """A replacement is ready if it has rows, and lacks none but those that the run may reject."""
    is_same = bool(new.digest and old.digest and new.digest.read == old.digest.read)
    is_whole = not new.counts.rejects or (is_same and not new.counts.failures)
    if not old.has_rows or (new.has_rows and (is_whole or rejects_allowed)):
        return new._replace(since=old.since) if is_same else new
    counts = old.counts._replace(rejects=new.counts.rejects, failures=new.counts.failures)
    withheld = new.counts.documents if new.has_rows else 0
    return old._replace(version=new.version, counts=counts, outdated=True, withheld=withheld)


def _with_retried(old: Input, retry: Input) -> Input:
    assert old.digest and retry.digest
    tried = Counts(rejects=-old.counts.failures, failures=-old.counts.failures)
    untried = old.digest._replace(read=old.digest.read - old.digest.failed, failed=0)
    digest = add_digests([untried, retry.digest._replace(first=0)])
    return old._replace(counts=total([old.counts, tried, retry.counts]), digest=digest)


def _is_older(part: Part) -> bool:
    return not part.holds_rejects and part.record_format < RECORD_FORMAT_VERSION


def _open_losses(snapshot: Snapshot) -> dict[str, Loss]:
    """The lost parts that would still add rows, were they restored."""
    losses = {}
    for name, loss in snapshot.losses.items():
        lacking = {u: n for u, n in loss.salvaged.items() if snapshot.inputs.get(u, _NOTHING).lost}
        if lacking:
            losses[name] = Loss(lacking, loss.size)
    return losses
