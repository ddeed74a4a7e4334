"""Inputs that have come back under another name, whole or edited, so that nothing is stored twice.

An input is vacated when its rows have no file behind them: it is gone, or outdated.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import permutations

import pyarrow as pa
from msgspec.structs import replace

from brutus.corpus.committing import Commit, Inputs, drop_inputs
from brutus.corpus.counting import Tally, stored_hashes
from brutus.corpus.parts import read_part
from brutus.corpus.state import Digest, Input, Part, Snapshot, Source
from brutus.storage import links

Comparison = tuple[dict[str, set[str]], list[tuple[str, Part]]]  # successors, and parts by URI
Overlap = tuple[set[int], Tally]  # an input's documents that are stored twice, and its others


def without_doubles(
    commit: Commit, base: Snapshot, gone: Collection[str], sources: Sequence[Source], failures: bool
) -> Snapshot:
    """`base` without the vacated inputs' documents that another input has stored as well.

    The same object if there are none. `failures` allows the other input to lack the documents that
    Brutus failed on.
    """
    vacated = {uri: known for uri, known in base.inputs.items() if known.outdated or uri in gone}
    if not vacated:
        return base
    whole = {
        uri: known
        for uri, known in base.inputs.items()
        if not (known.outdated or known.lost or (known.counts.failures and not failures))
    }
    listed = {source.uri for source in sources}
    if renamed := _same_documents(vacated, whole, listed) | _same_files(vacated, whole):
        return drop_inputs(commit, base, renamed)
    if successors := _successors(vacated, whole):
        return _without_overlaps(commit, base, successors)
    return base


def _same_documents(vacated: Inputs, whole: Inputs, listed: set[str]) -> set[str]:
    """A listed twin stays, or else the newest. Two files that came in together are two inputs."""
    wanted = {old.digest.read for old in vacated.values() if old.digest and old.has_rows}
    newest, arrivals, files = Counter[int](), defaultdict(set), set()
    for uri, new in whole.items():
        if new.digest and new.has_rows and (digest := new.digest.read) in wanted:
            newest[digest] = max(newest[digest], new.since)
            if uri in listed:
                arrivals[digest].add(new.since)
                files.add((digest, links.identity(uri)))

    def has_twin(uri: str, digest: int, since: int) -> bool:
        if digest not in arrivals:
            return newest[digest] > since
        return arrivals[digest] != {since} or (digest, links.identity(uri)) in files

    return {
        uri
        for uri, old in vacated.items()
        if old.digest and old.has_rows and has_twin(uri, old.digest.read, old.since)
    }


def _same_files(vacated: Inputs, whole: Inputs) -> set[str]:
    """By name and version, where digests cannot tell: there are no rows, or 0.2.0 read them."""
    unsure = {
        uri: old
        for uri, old in vacated.items()
        if old.version and not old.outdated and (old.is_inherited or not old.has_rows)
    }
    if not unsure:
        return set()
    versions, by_file = {old.version for old in unsure.values()}, defaultdict(list)
    for uri, known in (unsure | whole).items():
        if known.version in versions:
            by_file[uri.rpartition("/")[2], known.version].append(uri)
    return {
        old
        for uris in by_file.values()
        if len(uris) == 2  # with more, the version says little
        for old, new in permutations(uris)
        if old in unsure and new in whole and _can_replace(whole[new], unsure[old])
    }


def _can_replace(new: Input, old: Input) -> bool:
    is_whole = new.has_rows and new.counts.rejects <= old.counts.rejects
    return new.since > old.since and not new.is_inherited and (is_whole or not old.has_rows)


def _successors(vacated: Inputs, whole: Inputs) -> dict[str, set[str]]:
    """For each vacated input, the newest later inputs that have one of its landmarks."""
    marked = {uri: old for uri, old in vacated.items() if old.counts.sentences and not old.lost}
    wanted = {mark for old in marked.values() for mark in _landmarks(old)}
    newest: dict[int, str] = {}
    for uri, new in whole.items():
        for mark in wanted.intersection(_landmarks(new)):
            if mark not in newest or new.since > whole[newest[mark]].since:
                newest[mark] = uri
    successors = defaultdict(set)
    for uri, old in marked.items():
        for successor in filter(None, map(newest.get, _landmarks(old))):
            if whole[successor].since > old.since:
                successors[uri].add(successor)
    return successors


def _landmarks(known: Input) -> Iterator[int]:
    return filter(None, (known.digest.first, known.digest.least) if known.digest else ())


def _without_overlaps(
    commit: Commit, base: Snapshot, successors: Mapping[str, set[str]]
) -> Snapshot:
    """Each input is compared once, since it comes out with no landmarks."""
    inputs, doubled = dict(base.inputs), {}
    for overlaps in commit.cluster.run(_compare, _comparisons(commit, base, successors)):
        for uri, (indexes, rest) in overlaps.items():
            old = inputs[uri]
            if indexes:
                doubled[uri] = indexes
                version = old.version if old.outdated else ""  # if it returns, it is labelled again
                old = old.with_rows(rest.of(uri))._replace(version=version, digest=rest.digest(uri))
            assert old.digest
            inputs[uri] = old._replace(digest=Digest(old.digest.read, old.digest.failed))
    emptied = {uri for uri in doubled if not inputs[uri].has_rows}
    partly = {uri: indexes for uri, indexes in doubled.items() if uri not in emptied}
    return drop_inputs(commit, replace(base, inputs=inputs), emptied, partly)


def _comparisons(
    commit: Commit, base: Snapshot, successors: Mapping[str, set[str]]
) -> list[Comparison]:
    """One task for all the inputs that begin in the same part."""
    compared, parts_of = set(successors).union(*successors.values()), defaultdict(list)
    for number, part in enumerate(base.parts):
        for uri in () if part.holds_rejects else compared.intersection(part.sources):
            parts_of[uri].append(number)
    groups: dict[int, dict[str, set[str]]] = defaultdict(dict)
    for uri, later in successors.items():
        groups[parts_of[uri][0]][uri] = later
    comparisons = []
    for group in groups.values():
        numbers = {n for uri in set(group).union(*group.values()) for n in parts_of[uri]}
        comparisons.append((group, [(commit.uri(base.parts[n]), base.parts[n]) for n in numbers]))
    return comparisons


def _compare(comparison: Comparison) -> dict[str, Overlap]:
    """On an executor. Files that share half their documents or fewer are different files."""
    successors, parts = comparison

    def records(sources: Collection[str]) -> Iterator[pa.RecordBatch]:
        for uri, part in parts:
            if any(source in sources for source in part.sources):
                yield from read_part(uri, part, sources, doubled)

    doubled: dict[str, set[int]] = {}
    hashes: dict[str, dict[int, int]] = defaultdict(dict)
    for batch in records(set(successors).union(*successors.values())):
        for source, index, hashed in stored_hashes(batch):
            hashes[source][index] = hashed
    for uri, later in successors.items():
        unmatched, indexes = Counter(h for new in later for h in hashes[new].values()), set()
        for index, hashed in hashes[uri].items():
            if unmatched[hashed]:
                unmatched[hashed] -= 1
                indexes.add(index)
        if 2 * len(indexes) > len(hashes[uri]):
            doubled[uri] = indexes
    rest = Tally()
    for batch in records(doubled):
        rest.count_stored(batch)
    return {uri: (doubled.get(uri, set()), rest) for uri in successors}
