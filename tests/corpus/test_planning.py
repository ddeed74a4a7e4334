import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brutus import storage
from brutus.core.jobs import MAX_FILES_PER_TASK
from brutus.core.settings.running import RunSettings
from brutus.corpus.planning import make_tasks, make_units, weigh
from brutus.corpus.state import Shard, Source
from brutus.storage import File
from tests.corpus.folders import jsonl, with_cores

SETTINGS = RunSettings(input="in", output="out")


def test_tiny_files_are_packed_up_to_a_cap():
    shards = [Shard(Source(File(f"/in/{number}.txt", 10, "1")), 10) for number in range(1200)]
    units = make_units(shards, SETTINGS, with_cores(2))
    assert [len(unit) for unit in units] == [MAX_FILES_PER_TASK, MAX_FILES_PER_TASK, 200]


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz"])
def test_one_modest_file_gives_every_core_a_like_share(tmp_path, name):
    data = jsonl(*(f"{number**9} sank. " * (number % 5) for number in range(4000)))
    storage.write_bytes(tmp_path / name, gzip.compress(data) if name.endswith("gz") else data)
    units = make_units(
        [Shard(Source(storage.stat(tmp_path / name)), len(data))], SETTINGS, with_cores(8)
    )
    assert len(units) == 8 and max(map(weigh, units)) < 1.3 * min(map(weigh, units))
    assert [shard.start for [shard] in units] == [0] + [shard.stop for [shard] in units[:-1]]
    assert units[-1][0].stop is None


@given(st.lists(st.integers(1, 300), max_size=4), st.sets(st.integers(0, 1200)))
def test_tasks_cover_the_units_left_and_never_cross_a_big_file(lengths, done):
    units = [
        [Shard(Source(File(f"/{file}", 1, "1")), 1, start)]
        for file, length in enumerate(lengths)
        for start in range(length)
    ]
    tasks = make_tasks(units, done, cores=2)
    assert sorted(unit for task in tasks for unit in task) == sorted(set(range(len(units))) - done)
    assert len(tasks) <= 64 * len(lengths)
    assert all(task == sorted(task) for task in tasks)
    assert all(len({units[unit][0].source for unit in task}) == 1 for task in tasks)
