"""Cutting the input into units of like weight, and units into tasks."""

import math
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import groupby

from brutus import storage
from brutus.core.settings.reading import ReadSettings
from brutus.core.settings.running import RunSettings
from brutus.corpus.cluster import Cluster
from brutus.corpus.sources import CHANGED
from brutus.corpus.state import Piece, Snapshot, Source, Unit
from brutus.formats.documents.collection import entry_sizes
from brutus.storage import File

MAX_FILES_PER_UNIT = 500
_UNITS_PER_CORE = 4  # so that no core idles long at the end
_WORTH_A_TASK = 512 << 10  # bytes; smaller units are made only to keep every core busy
_SMALLEST_UNIT = 16 << 10
_BLOCKS_PER_UNIT = 16  # how finely a survey measures
_TASKS_PER_FILE = 64  # or more on a big cluster; each skips through the file up to its start
_COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zstd", ".parquet", ".z")
_USUAL_INFLATION = 4

Block = tuple[int, int]  # the entries so far, and their bytes


def unlabelled(
    sources: Sequence[Source], snapshot: Snapshot, lost: Collection[str]
) -> list[Source]:
    """The sources that are new, have changed, or have lost rows."""
    return [
        source
        for source in sources
        if (known := snapshot.inputs.get(source.uri)) is None
        or known.version != source.version
        or source.uri in lost
    ]


def make_units(sources: Sequence[Source], settings: RunSettings, cluster: Cluster) -> list[Unit]:
    if not sources:
        return []
    cores, most = cluster.count_cores(), math.ceil(settings.unit_megabytes * 2**20)
    pieces = [Piece(source, _guess_weight(source.file)) for source in sources]
    target = _unit_weight(sum(piece.weight for piece in pieces), cores, most)
    small = [piece for piece in pieces if piece.weight <= target]
    big = [piece.source for piece in pieces if piece.weight > target]
    survey = partial(_survey, reading=settings.reading, step=target // _BLOCKS_PER_UNIT)
    surveys = cluster.run(survey, [source.file for source in big])
    weight = sum(piece.weight for piece in small) + sum(blocks[-1][1] for blocks in surveys)
    target = _unit_weight(weight, cores, most)
    cut = [
        [p]
        for source, blocks in zip(big, surveys, strict=True)
        for p in _cut(source, blocks, target)
    ]
    return cut + list(_pack(small, target))


def weigh(unit: Unit) -> int:
    return sum(piece.weight for piece in unit)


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


def _survey(file: File, reading: ReadSettings, step: int) -> list[Block]:
    """On an executor: places about `step` bytes apart where a file can be cut, then its end."""
    blocks: list[Block] = []
    entries = weight = marked = 0
    try:
        with storage.open_read(file) as stream:
            for size in entry_sizes(stream, file.uri, reading):
                if weight - marked > step:
                    blocks.append((entries, weight))
                    marked = weight
                entries, weight = entries + 1, weight + size
    except CHANGED:
        return [(0, 0)]  # its task will find the same, and report it
    return [*blocks, (entries, weight)]


def _cut(source: Source, blocks: Sequence[Block], target: int) -> Iterator[Piece]:
    *places, (_, whole) = blocks
    shares = math.ceil(whole / target)
    start = before = 0
    for entries, weight in places:
        if weight * shares // whole > before * shares // whole and weight < whole:
            yield Piece(source, weight - before, start, entries)
            start, before = entries, weight
    yield Piece(source, whole - before, start)


def _pack(pieces: Sequence[Piece], target: int) -> Iterator[Unit]:
    unit: Unit = []
    weight = 0
    for piece in pieces:
        unit.append(piece)
        weight += piece.weight
        if weight >= target or len(unit) == MAX_FILES_PER_UNIT:
            yield unit
            unit, weight = [], 0
    if unit:
        yield unit
