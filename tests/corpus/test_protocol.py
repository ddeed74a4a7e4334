"""The ledger under random edits, crashes at any step, retried tasks and overlapping drivers.

Each driver is a thread that may take one storage operation whenever the seeded scheduler says so.
"""

import fnmatch
import io
import random
import threading
from contextlib import contextmanager, suppress
from itertools import count

import pytest

from brutus import storage
from brutus.core.settings.running import RunSettings
from brutus.corpus.driver import run_corpus
from brutus.storage import File, files
from tests.corpus.folders import jsonl, records, rejects, succeeded

INPUT, OUTPUT = "/in", "/out"


class Killed(BaseException):
    pass


class Store:
    """Objects in memory. As in S3, a move is two steps and a listing is not a snapshot."""

    CONNECTIONS = 1

    def __init__(self):
        self.objects, self.versions = {}, count()

    def step(self):
        if isinstance(driver := threading.current_thread(), Driver):
            driver.wait_for_turn()

    def put(self, uri, data):
        self.objects[uri] = File(uri, len(data), str(next(self.versions))), data

    def stat(self, uri):
        self.step()
        return self.objects.get(uri, [None])[0]

    def walk(self, folder, hidden):
        for on_first_page in (True, False):
            self.step()
            yield from [
                file
                for uri, (file, _) in self.objects.items()
                if uri.startswith(f"{folder}/") and (uri < f"{folder}/_c") == on_first_page
            ]

    def match(self, folder, pattern):
        return [self.objects[uri][0] for uri in fnmatch.filter(self.objects, f"{folder}/{pattern}")]

    def read_bytes(self, uri):
        if self.stat(uri) is None:
            raise storage.MissingFileError(uri)
        return self.objects[uri][1]

    def Reader(self, file):
        store = self

        class Pinned(io.BytesIO):
            def readinto(self, buffer):
                if (now := store.stat(file.uri)) != file:
                    raise (storage.ChangedFileError if now else storage.MissingFileError)(file.uri)
                return super().readinto(buffer)

        return Pinned(self.read_bytes(file.uri))

    @contextmanager
    def open_write(self, uri):
        yield (stream := io.BytesIO())
        self.step()
        self.put(uri, stream.getvalue())

    def create(self, uri, data):
        if is_free := self.stat(uri) is None:
            self.put(uri, data)
        return is_free

    def move(self, source, target):
        self.put(target, self.read_bytes(source))
        self.delete(source)

    def delete(self, uri):
        self.step()
        self.objects.pop(uri, None)


class Driver(threading.Thread):
    """With its cluster, whose tasks run in any order, and may die or be run twice."""

    def __init__(self, rng, **flags):
        super().__init__(daemon=True)
        flags = {"unit_megabytes": rng.choice([1e-4, 1]), "max_rejected": "100%"} | flags
        self.settings = RunSettings(input=INPUT, output=OUTPUT, format="jsonl", **flags)
        self.rng, self.turn, self.paused = rng, threading.Semaphore(0), threading.Semaphore(0)
        self.killed = self.done = False
        self.error = self.summary = self.task_steps_left = None
        self.start()
        self.paused.acquire()

    def run(self):
        try:
            self.summary = run_corpus(self.settings, Tasks(self))
        except Killed:
            pass
        except Exception as error:
            self.error = error
        self.done = True
        self.paused.release()

    def wait_for_turn(self):
        if not self.killed:
            self.paused.release()
            self.turn.acquire()
        if self.task_steps_left is not None:
            self.task_steps_left -= 1
        if self.killed or (self.task_steps_left or 0) < 0:
            raise Killed

    def advance(self, steps):
        for _ in range(steps):
            if not self.done:
                self.turn.release()
                self.paused.acquire()
        if self.error:
            raise self.error

    def finish(self):
        self.advance(5_000)
        assert self.done
        return self.summary


class Tasks:
    def __init__(self, driver):
        self.driver, self.rng = driver, driver.rng

    def count_cores(self):
        return 1

    def run(self, function, items):
        results = {}
        for number in self.rng.sample(range(len(items)), len(items)):
            if self.rng.random() < 0.2:
                self.driver.task_steps_left = self.rng.randrange(20)
                try:
                    with suppress(Killed):
                        function(items[number])
                finally:
                    self.driver.task_steps_left = None
            results[number] = function(items[number])
        return [results[number] for number in range(len(items))]


class World:
    """The input folder, and every version that each of its files has had."""

    def __init__(self, rng, store):
        self.rng, self.store, self.now, self.history = rng, store, {}, {}
        self.write(f"{INPUT}/stays.jsonl", ["always here"])

    def write(self, uri, texts):
        self.now[uri] = texts
        self.history.setdefault(uri, []).append(texts)
        self.store.put(uri, jsonl(*texts))

    def edit(self):
        uri = f"{INPUT}/{self.rng.choice('abcde')}.jsonl"
        if self.rng.random() < 0.25:
            self.now.pop(uri, None)
            self.store.objects.pop(uri, None)
        else:
            damage, version = self.rng.choice([0, 0, 0.3, 1]), next(self.store.versions)
            lines = range(self.rng.choice([0, 1, 2, 9]))
            self.write(
                uri, [None if self.rng.random() < damage else f"v{version} {n}" for n in lines]
            )


def good(texts):
    return [(index, text) for index, text in enumerate(texts) if text]


def is_readable(texts):
    return any(texts) or not texts


def stored():
    rows = {}
    for row in records(OUTPUT):
        rows.setdefault(row["source"], []).append((row["doc_index"], row["text"]))
    return rows


@pytest.mark.parametrize("seed", range(60))
def test_whatever_came_before_a_run_leaves_one_copy_of_each_input(seed, monkeypatch):
    rng, store = random.Random(seed), Store()
    monkeypatch.setattr(files, "_store", lambda uri: store)
    monkeypatch.setattr("brutus.corpus.planning._TASKS_PER_FILE", 2)
    monkeypatch.setattr("brutus.corpus.planning._UNITS_PER_CORE", 1)
    world, before = World(rng, store), {}
    for _ in range(3):
        drivers, may_drop = [], False
        for _ in range(rng.randrange(5, 40)):
            drivers = [driver for driver in drivers if not driver.done]
            chance = rng.random()
            if chance < 0.25:
                world.edit()
            elif not drivers or (chance < 0.4 and len(drivers) < 3):
                flags = rng.choice([{}] * 10 + [{"prune": True}, {"overwrite": True}])
                may_drop |= bool(flags)
                drivers.append(Driver(rng, **flags))
            else:
                driver = rng.choice(drivers)
                driver.killed = chance > 0.92
                driver.advance(rng.choice([1, 2, 5, 15, 40]))
        for driver in drivers:
            driver.killed = rng.random() < 0.5
            driver.finish()

        summary = Driver(rng).finish()
        rows = stored()
        assert summary.succeeded and succeeded(OUTPUT)
        for uri, versions in world.history.items():
            assert rows.get(uri, []) in [[], *map(good, versions)]  # never a mixture, never twice
            texts = world.now.get(uri)
            if texts is not None and is_readable(texts):
                assert rows.get(uri, []) == good(texts)
            elif uri in before and not may_drop:  # gone or wholly unreadable
                since, old = before[uri]
                assert rows.get(uri, []) in [old, *map(good, filter(is_readable, versions[since:]))]
        damaged = [
            (uri, n) for uri, texts in world.now.items() for n, t in enumerate(texts) if not t
        ]
        found = [(r["source"], r["doc_index"]) for r in rejects(OUTPUT) if r["source"] in world.now]
        assert sorted(found) == sorted(damaged)
        assert summary.stored.rejects == len(damaged)
        assert summary.stored.documents == sum(len(rows.get(uri, [])) for uri in world.now)
        before = {
            uri: (len(versions), rows.get(uri, [])) for uri, versions in world.history.items()
        }


def test_a_crash_at_each_step_of_a_correction_never_shows_success_over_mixed_parts(monkeypatch):
    rng, store = random.Random(0), Store()
    monkeypatch.setattr(files, "_store", lambda uri: store)
    world = World(rng, store)
    world.write(f"{INPUT}/a.jsonl", ["first draft"])
    Driver(rng, unit_megabytes=1).finish()
    old = stored()
    world.write(f"{INPUT}/a.jsonl", ["second draft", None])
    start, new = dict(store.objects), old | {f"{INPUT}/a.jsonl": [(0, "second draft")]}
    for steps in count():
        store.objects = dict(start)
        driver = Driver(random.Random(1))
        driver.advance(steps)
        ended, driver.killed = driver.done, True
        driver.finish()
        assert not succeeded(OUTPUT) or stored() in (old, new)
        assert Driver(rng).finish().succeeded
        assert stored() == new and len(rejects(OUTPUT)) == 1
        if ended:
            break
    assert steps > 30
