"""Inputs that have come back under another name, whole or edited, so that nothing is stored twice.

An input is vacated when its rows have no file behind them: it is gone, or outdated.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import accumulate, permutations
from typing import NamedTuple

import pyarrow as pa
from msgspec.structs import replace

from brutus.corpus.committing import Commit, Inputs, drop_inputs
from brutus.corpus.counting import DIGEST_MODULUS, Tally, stored_hashes
from brutus.corpus.parts import Documents, read_part
from brutus.corpus.state import Digest, Input, Part, Snapshot, Source
from brutus.storage import links


class _Comparison(NamedTuple):
    """One task's vacated inputs, their successors, and the parts of both."""

    vacated: Inputs
    successors: dict[str, set[str]]
    parts: list[tuple[str, Part]]  # with their URIs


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
    marked = {uri: old for uri, old in vacated.items() if old.has_rows}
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
    inputs, replaced, doubled = dict(base.inputs), set[str](), dict[str, set[int]]()
    for uri in successors:
        digest = inputs[uri].digest
        inputs[uri] = inputs[uri]._replace(digest=digest and digest._replace(first=0, least=0))
    for whole, shared, rest in commit.cluster.run(_compare, _comparisons(commit, base, successors)):
        replaced |= whole
        doubled |= shared
        for uri in shared:
            left = (
                inputs[uri].with_rows(rest.of(uri))._replace(digest=Digest(rest.digest(uri).read))
            )
            inputs[uri] = left if left.outdated else left._replace(version="")
    return drop_inputs(commit, replace(base, inputs=inputs), replaced, doubled)


def _comparisons(
    commit: Commit, base: Snapshot, successors: Mapping[str, set[str]]
) -> list[_Comparison]:
    """One task for all the inputs whose successors begin in the same part."""
    compared, parts_of = set(successors).union(*successors.values()), defaultdict(list)
    for number, part in enumerate(base.parts):
        for uri in () if part.holds_rejects else compared.intersection(part.sources):
            parts_of[uri].append(number)
    groups: dict[int, dict[str, set[str]]] = defaultdict(dict)
    for uri, later in successors.items():
        groups[min((n for new in later for n in parts_of[new]), default=0)][uri] = later
    comparisons = []
    for group in groups.values():
        numbers = {n for uri in set(group).union(*group.values()) for n in parts_of[uri]}
        parts = [(commit.uri(base.parts[n]), base.parts[n]) for n in numbers]
        comparisons.append(_Comparison({uri: base.inputs[uri] for uri in group}, group, parts))
    return comparisons


def _compare(comparison: _Comparison) -> tuple[set[str], dict[str, set[int]], Tally]:
    """On an executor: the inputs that are stored again whole, the shared documents of those that
    mostly are, and a tally of what the latter keep.
    """
    vacated, successors, parts = comparison

    def records(sources: Collection[str], skipped: Documents) -> Iterator[pa.RecordBatch]:
        for uri, part in parts:
            if any(source in sources for source in part.sources):
                yield from read_part(uri, part, sources, skipped)

    hashes: dict[str, dict[int, int]] = defaultdict(dict)
    for batch in records(set(successors).union(*successors.values()), {}):
        for source, index, hashed in stored_hashes(batch):
            hashes[source][index] = hashed
    whole, shared = set(), {}
    for uri, old in vacated.items():
        later = [hashes[new] for new in successors[uri]]
        if old.lost:  # its lost documents are known only by its digest
            if old.digest and any(_begins_with(new, old.digest) for new in later):
                whole.add(uri)
        elif len(indexes := _shared(hashes[uri], later)) == len(hashes[uri]):
            whole.add(uri)
        elif 2 * len(indexes) > len(hashes[uri]):
            shared[uri] = indexes
    rest = Tally()
    for batch in records(shared, shared):
        rest.count_stored(batch)
    return whole, shared, rest


def _begins_with(hashes: Mapping[int, int], digest: Digest) -> bool:
    sums = accumulate(hashes[index] for index in sorted(hashes))
    return any(each % DIGEST_MODULUS == digest.read for each in sums)


def _shared(hashes: Mapping[int, int], others: Sequence[Mapping[int, int]]) -> set[int]:
    """The indexes of the documents that the others have too, and as often."""
    unmatched, indexes = Counter(hashed for other in others for hashed in other.values()), set()
    for index, hashed in hashes.items():
        if unmatched[hashed]:
            unmatched[hashed] -= 1
            indexes.add(index)
    return indexes
