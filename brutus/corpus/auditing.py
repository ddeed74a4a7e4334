"""A snapshot corrected for parts that people have deleted, cut short or restored."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from brutus import storage
from brutus.core.errors import InputError
from brutus.core.records import RECORD_FORMAT_VERSION
from brutus.core.versions import check_version
from brutus.corpus.committing import Commit, with_parts
from brutus.corpus.counting import Tally, add_digests
from brutus.corpus.ledger import entry_number
from brutus.corpus.parts import read_rejects, salvage_part
from brutus.corpus.state import Input, Loss, Part, Snapshot, total
from brutus.formats.output.records import read_records


def audit(commit: Commit, snapshot: Snapshot) -> Snapshot:
    """The same object if all is well. Else what can be read is kept, and the rest counted as lost.

    Parts of ledger format 1 have no recorded size, so their rows are counted, once.
    """
    for part in snapshot.parts:
        check_version(commit.uri(part), part.record_format, RECORD_FORMAT_VERSION)
    unmeasured = [part for part in snapshot.parts if part.size is None and commit.find(part)]
    tallies = _tallies(commit, unmeasured)
    parts, losses = [], dict(snapshot.losses)
    for part in snapshot.parts:
        file = commit.find(part)
        if file and (part.size is not None or tallies[part.name]):
            parts.append(part._replace(size=file.size))
        elif not part.holds_rejects:
            losses[part.name] = Loss(dict.fromkeys(part.sources, 0))
    found = [
        (name, loss)
        for name, loss in losses.items()
        if name in commit.files and commit.files[name].size != loss.size
    ]
    if not snapshot.spec or (parts == snapshot.parts and not found):
        return snapshot

    salvage = partial(salvage_part, commit.ledger, commit.head, snapshot.spec.format)
    salvaged = commit.cluster.run(salvage, [*enumerate(found)])
    for (name, _), (part, loss) in zip(found, salvaged, strict=True):
        parts.append(part)
        losses[name] = loss
    doubted = {uri for loss in losses.values() for uri in loss.salvaged}
    doubted.update(uri for part in unmeasured for uri in part.sources)
    inputs = snapshot.inputs | _recount(commit, snapshot, parts, doubted, tallies)
    return with_parts(
        commit, replace(snapshot, inputs=inputs, losses=losses), [(part, ()) for part in parts]
    )


def _recount(
    commit: Commit,
    snapshot: Snapshot,
    parts: Sequence[Part],
    doubted: set[str],
    known: dict[str, Tally | None],
) -> dict[str, Input]:
    parts = [part for part in parts if not doubted.isdisjoint(part.sources)]
    tallies = known | _tallies(commit, [part for part in parts if part.name not in known])
    of_input = defaultdict(list)
    for part in parts:
        if tally := tallies[part.name]:
            for uri in part.sources:
                of_input[uri, part.holds_rejects].append(tally)
    entries = {uri: entry_number(p.name, commit.head) or 0 for p in parts for uri in p.sources}
    inputs = {}
    for uri in doubted:
        old, with_rows = snapshot.inputs[uri], of_input[uri, False]
        rows = total(tally.of(uri) for tally in with_rows)
        lost = max(0, old.counts.sentences + old.lost - rows.sentences)
        new = old.with_rows(rows)._replace(lost=lost) if lost or old.lost else old
        if old.digest is None:  # ledger format 1 recorded none of these
            failures = sum(tally.of(uri).failures for tally in of_input[uri, True])
            new = new._replace(
                counts=new.counts._replace(failures=failures),
                digest=add_digests(tally.digest(uri) for tally in with_rows),
                since=entries.get(uri, 0),
                is_inherited=True,
            )
        inputs[uri] = new
    return inputs


def _tallies(commit: Commit, parts: Sequence[Part]) -> dict[str, Tally | None]:
    tallies = commit.cluster.run(_tally, [(commit.uri(p), p.holds_rejects) for p in parts])
    return {part.name: tally for part, tally in zip(parts, tallies, strict=True)}


def _tally(item: tuple[str, bool]) -> Tally | None:
    """On an executor: what a part holds, or None if it is damaged."""
    (uri, holds_rejects), tally = item, Tally()
    try:
        if holds_rejects:
            for stored in read_rejects(uri):
                tally.count_reject(stored.reject)
        else:
            with storage.open_read(uri) as stream:
                for records in read_records(stream, uri):
                    tally.count_stored(records)
    except InputError, OSError:  # Arrow's error for a damaged page is an OSError
        return None
    return tally
