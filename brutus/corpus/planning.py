"""Finding what to label, cutting it into units of like weight, and units into tasks."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import groupby

import brutus
from brutus import storage
from brutus.core.documents import Bookmark
from brutus.core.jobs import Cluster, pack
from brutus.core.settings.reading import ReadSettings
from brutus.core.settings.running import RunSettings
from brutus.corpus.committing import Commit
from brutus.corpus.parts import read_rejects
from brutus.corpus.sources import CHANGED, allows_rejects
from brutus.corpus.state import Input, Shard, Snapshot, Source, Unit
from brutus.formats.compression import SUFFIXES
from brutus.formats.documents.collection import survey
from brutus.storage import File

_UNITS_PER_CORE = 4  # so that no core idles long at the end
_WORTH_A_TASK = 512 << 10  # bytes; smaller units are made only to keep every core busy
_SMALLEST_UNIT = 16 << 10
_BLOCKS_PER_UNIT = 16  # how finely a survey measures
_TASKS_PER_FILE = 64  # or more on a big cluster; each skips through the file up to its start
_ARCHIVES = (".zip", ".tgz", ".tbz2", ".txz", ".wacz", ".docx", ".xlsx")
_COMPRESSED = (*SUFFIXES, *_ARCHIVES, ".parquet", ".z")
_USUAL_INFLATION = 4
_MOST_RETRIED = 1000  # documents of a file; with more, it is labelled whole and shared out

Block = tuple[int, int, Bookmark]  # the entries so far, their bytes, and the way to the next


def is_due(source: Source, known: Input | None, rejects_allowed: bool) -> bool:
    """Whether a source is new, has changed, has lost rows, or may now give rows that it did not."""
    if known is None or known.version != source.version:
        return True
    if known.is_inherited and not known.has_rows:
        return True  # today's readers may know its format
    return bool(known.withheld and rejects_allowed if known.outdated else known.lost)


def shards_to_label(
    commit: Commit, base: Snapshot, sources: Sequence[Source], settings: RunSettings
) -> list[Shard]:
    """A shard for each source that is due, or has documents that Brutus failed on."""
    is_allowed, failed = allows_rejects(settings, sources, base.inputs), _failures(commit, base)
    shards = []
    for source in sources:
        known = base.inputs.get(source.uri)
        if not known or is_due(source, known, is_allowed):
            shards.append(Shard(source, _guess_weight(source.file)))
        elif known.counts.failures:
            shards.append(_retry(source, known, sorted(failed[source.uri])))
    return shards


def _retry(source: Source, known: Input, failed: list[int]) -> Shard:
    weight, counts = _guess_weight(source.file), known.counts
    if len(failed) != counts.failures or known.outdated:
        return Shard(source, weight)
    weight = weight * len(failed) // (counts.documents + counts.rejects)
    return Shard(source, weight, failed[0], failed[-1] + 1, retried=tuple(failed))


def _failures(commit: Commit, base: Snapshot) -> dict[str, list[int]]:
    """The entries that this version failed on. Another may have numbered a file's otherwise."""
    wanted = {uri for uri, i in base.inputs.items() if 0 < i.counts.failures <= _MOST_RETRIED}
    indexes = defaultdict(list)
    for part in base.parts:
        if part.holds_rejects and not wanted.isdisjoint(part.sources) and commit.find(part):
            for reject in read_rejects(commit.uri(part)):
                if reject.source in wanted and reject.failed_in == brutus.__version__:
                    indexes[reject.source].append(reject.doc_index)
    return indexes


def make_units(shards: Sequence[Shard], settings: RunSettings, cluster: Cluster) -> list[Unit]:
    cores, most = cluster.cores, math.ceil(settings.unit_megabytes * 2**20)
    target = _unit_weight(sum(shard.weight for shard in shards), cores, most)
    small = [shard for shard in shards if shard.weight <= target or shard.retried]
    big = [shard.source for shard in shards if shard.weight > target and not shard.retried]
    measure = partial(_measure, reading=settings.reading, step=target // _BLOCKS_PER_UNIT)
    surveys = cluster.run(measure, [source.file for source in big])
    weight = sum(shard.weight for shard in small) + sum(blocks[-1][1] for blocks in surveys)
    target = _unit_weight(weight, cores, most)
    cut = [
        [shard]
        for source, blocks in zip(big, surveys, strict=True)
        for shard in _cut(source, blocks, target)
    ]
    return cut + [small[run] for run in pack([shard.weight for shard in small], target)]


def weigh(unit: Unit) -> int:
    return sum(shard.weight for shard in unit)


def make_tasks(units: Sequence[Unit], done: Collection[int], cores: int) -> list[list[int]]:
    """The numbers of the units left, heaviest task first. A task's units follow on in one file."""
    tasks = []
    left = (number for number in range(len(units)) if number not in done)
    for _, of_one_file in groupby(left, lambda number: units[number][0].source.uri):
        numbers = list(of_one_file)
        length = math.ceil(len(numbers) / max(_TASKS_PER_FILE, _UNITS_PER_CORE * cores))
        tasks += [numbers[first : first + length] for first in range(0, len(numbers), length)]
    return sorted(tasks, key=lambda task: -sum(weigh(units[number]) for number in task))


def _guess_weight(file: File) -> int:
    return file.size * (_USUAL_INFLATION if file.uri.lower().endswith(_COMPRESSED) else 1)


def _unit_weight(weight: int, cores: int, most: int) -> int:
    """A weight that gives every core the same number of units."""
    per_core = max(1, min(_UNITS_PER_CORE, weight // (cores * _WORTH_A_TASK)))
    per_core = max(per_core, math.ceil(weight / (cores * most)))
    return min(most, max(_SMALLEST_UNIT, math.ceil(weight / (cores * per_core))))


def _measure(file: File, reading: ReadSettings, step: int) -> list[Block]:
    """On an executor: places about `step` bytes apart where a file can be cut, then its end."""
    blocks: list[Block] = []
    entries = weight = marked = 0
    try:
        with storage.open_read(file) as stream:
            for size, bookmark in survey(stream, file.uri, reading):
                if weight - marked > step:
                    blocks.append((entries, weight, bookmark))
                    marked = weight
                entries, weight = entries + 1, weight + size
    except CHANGED:
        return [(0, 0, Bookmark())]  # its task will find the same, and report it
    return [*blocks, (entries, weight, Bookmark())]


def _cut(source: Source, blocks: Sequence[Block], target: int) -> Iterator[Shard]:
    *places, (_, whole, _) = blocks
    count = math.ceil(whole / target)
    start, before, bookmark = 0, 0, Bookmark()
    for entries, weight, following in places:
        if weight * count // whole > before * count // whole and weight < whole:
            yield Shard(source, weight - before, start, entries, bookmark)
            start, before, bookmark = entries, weight, following
    yield Shard(source, whole - before, start, None, bookmark)
