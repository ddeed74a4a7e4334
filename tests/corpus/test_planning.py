import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brutus import storage
from brutus.core.settings.running import RunSettings
from brutus.corpus.planning import MAX_FILES_PER_UNIT, make_tasks, make_units, weigh
from brutus.corpus.state import Piece, Source
from brutus.storage import File
from tests.corpus.folders import ThisProcess, jsonl

SETTINGS = RunSettings(input="in", output="out")


def test_tiny_files_are_packed_up_to_a_cap():
    sources = [Source(File(f"/in/{number}.txt", 10, "1")) for number in range(1200)]
    units = make_units(sources, SETTINGS, ThisProcess(2))
    assert [len(unit) for unit in units] == [MAX_FILES_PER_UNIT, MAX_FILES_PER_UNIT, 200]


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz"])
def test_one_modest_file_gives_every_core_a_like_share(tmp_path, name):
    data = jsonl(*(f"{number**9} sank. " * (number % 5) for number in range(4000)))
    storage.write_bytes(tmp_path / name, gzip.compress(data) if name.endswith("gz") else data)
    units = make_units([Source(storage.stat(tmp_path / name))], SETTINGS, ThisProcess(8))
    assert len(units) == 8 and max(map(weigh, units)) < 1.3 * min(map(weigh, units))
    assert [piece.start for [piece] in units] == [0] + [piece.stop for [piece] in units[:-1]]
    assert units[-1][0].stop is None


@given(st.lists(st.integers(1, 300), max_size=4), st.sets(st.integers(0, 1200)))
def test_tasks_cover_the_units_left_and_never_cross_a_big_file(lengths, done):
    units = [
        [Piece(Source(File(f"/{file}", 1, "1")), 1, start)]
        for file, length in enumerate(lengths)
        for start in range(length)
    ]
    tasks = make_tasks(units, done, cores=2)
    assert sorted(unit for task in tasks for unit in task) == sorted(set(range(len(units))) - done)
    assert len(tasks) <= 64 * len(lengths)
    assert all(task == sorted(task) for task in tasks)
    assert all(len({units[unit][0].source for unit in task}) == 1 for task in tasks)
