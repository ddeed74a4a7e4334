"""The ledger under people's slips, crashes at any step, retried tasks and overlapping drivers.

Each driver is a thread that may take one storage operation whenever the seeded scheduler says so.
"""

import fnmatch
import gzip
import io
import json
import os
import random
import threading
import zlib
from contextlib import contextmanager, suppress
from itertools import count

import pytest

from brutus import storage
from brutus.core.settings.running import RunSettings
from brutus.corpus.driver import run_corpus
from brutus.corpus.ledger import staged_name
from brutus.formats.job_folder import FolderError
from brutus.storage import File, files, links
from tests.corpus.folders import jsonl, records, rejects, succeeded

INPUT, ELSEWHERE, OUTPUT = "/in", "/elsewhere", "/out"


class Killed(BaseException):
    pass


class Store:
    """Objects in memory. As in S3, a move is two steps and a listing is not a snapshot."""

    CONNECTIONS = 1

    def __init__(self):
        self.objects, self.versions = {}, count()
        self.on_entry = lambda entry: None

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
            if "/_ledger/" in uri:
                self.on_entry(json.loads(data))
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
        self.settings = RunSettings(**{"input": INPUT} | flags, output=OUTPUT, format="jsonl")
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
        except FolderError as error:
            self.error = None if "--text-field" in str(error) else error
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
    cores = 1

    def __init__(self, driver):
        self.driver, self.rng = driver, driver.rng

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
    """The input folder, all that people do to it and to the parts, and a check of each commit."""

    def __init__(self, rng, store, failing):
        self.rng, self.store, self.failing = rng, store, failing
        self.now, self.history, self.links, self.backups = {}, {}, {}, {}
        self.snapshot, store.on_entry = {"parts": []}, self.check_commit
        self.write(f"{INPUT}/stays.jsonl", ["always here"])
        self.write(f"{ELSEWHERE}/other.jsonl", ["from the wrong folder"])

    def write(self, uri, texts):
        self.remove(uri)
        self.now[uri] = texts
        self.history.setdefault(uri, []).append(texts)
        data = jsonl(*texts)
        self.store.put(uri, gzip.compress(data) if uri.endswith(".gz") else data)

    def remove(self, uri):
        for name in [uri, *(link for link, target in self.links.items() if target == uri)]:
            for table in (self.now, self.links, self.store.objects):
                table.pop(name, None)

    def slip(self):
        rng, kind = self.rng, self.rng.choice(SLIPS)
        uri, other = (f"{INPUT}/{name}.jsonl" for name in rng.sample("abcde", 2))
        uri = uri if uri in self.now or kind == "write" else f"{uri}.gz"
        parts = sorted(fnmatch.filter(self.store.objects, f"{OUTPUT}/part-*"))
        if kind == "write":
            damage, version = rng.choice([0, 0, 0, 0.3, 1]), next(self.store.versions)
            lines = range(rng.choice([1, 2, 9]))
            self.write(uri, [None if rng.random() < damage else f"v{version} {n}" for n in lines])
        elif kind == "bug":
            self.failing ^= {rng.choice([text for v in self.now.values() for text in v])}
        elif kind == "restore" and self.backups:
            self.store.put(*self.backups.popitem())
        elif kind in ("delete part", "cut part") and parts:
            _, data = self.store.objects.pop(part := rng.choice(parts))
            self.backups.setdefault(part, data)
            if kind == "cut part":
                self.store.put(part, data[: rng.choice([data.find(b"\n") + 1, len(data) * 2 // 3])])
        elif uri in self.now:
            self.mishandle(kind, uri, other)

    def mishandle(self, kind, uri, other):
        texts = self.now[uri]
        if kind == "link":
            link = uri.replace(INPUT, f"{INPUT}/latest")
            file, data = self.store.objects[uri]
            self.links[link], self.store.objects[link] = uri, (file._replace(uri=link), data)
            self.history.setdefault(link, []).append(texts)
        elif kind == "empty":
            self.write(uri, [])
        elif kind == "grow and move":
            self.remove(uri)
            self.write(other, [*texts, f"v{next(self.store.versions)} added"])
        elif kind in ("delete", "move", "compress"):
            self.remove(uri)
            if kind != "delete":
                self.write(other if kind == "move" else f"{uri.removesuffix('.gz')}.gz", texts)

    def rows(self, snapshot):
        """By source, the whole lines of a snapshot's parts as they are now."""
        rows = {}
        for name in (name for name, *_ in snapshot["parts"] if name.startswith("part-")):
            places = (self.store.objects.get(f"{OUTPUT}/{n}") for n in (name, staged_name(name)))
            for line in next(filter(None, places), (None, b""))[1].split(b"\n")[:-1]:
                row = json.loads(line)
                rows.setdefault(row["source"], set()).add(row["text"])
        return rows

    def check_commit(self, entry):
        """The rule for deleting."""
        if entry["plan"]:
            return
        _, data = self.store.objects[f"{OUTPUT}/{entry['snapshot']}"]
        before, self.snapshot = self.rows(self.snapshot), json.loads(zlib.decompress(data))
        after, settings = self.rows(self.snapshot), threading.current_thread().settings
        if any(f"{OUTPUT}/{name}" in self.backups for name, *_ in self.snapshot["parts"]):
            return  # a part was damaged behind the commit's back
        is_strict = settings.max_rejected == 0
        listed = {u: v for u, v in self.snapshot["inputs"].items() if u.startswith(settings.input)}
        has_rejects = any(known[1][1] for uri, known in listed.items() if uri in self.now)
        is_asked = settings.prune or settings.overwrite
        if is_asked and not settings.text_field and not (is_strict and has_rejects):
            return
        everywhere = set().union(*after.values())
        for uri, texts in before.items():
            if not texts <= everywhere:
                new = after.get(uri) or (texts & everywhere)
                assert new, f"{uri} has no replacement"
                assert not is_strict or new in map(set, self.history[uri]), f"{uri} is not whole"


SLIPS = ["write"] * 5 + ["delete", "move", "grow and move", "compress", "link", "empty", "bug"]
SLIPS += ["delete part", "cut part", "restore"]
MISTAKES = [{"input": ELSEWHERE}, {"text_field": ("bodyy",)}]


def random_flags(rng):
    flags = rng.choice([{}] * 4 + [{"prune": True}, {"overwrite": True}])
    return flags | rng.choice([{}] * 4 + MISTAKES) | rng.choice([{}, {"max_rejected": 0}])


def good(texts):
    return [(index, text) for index, text in enumerate(texts) if text]


def stored():
    rows = {}
    for row in records(OUTPUT):
        rows.setdefault(row["source"], []).append((row["doc_index"], row["text"]))
    return rows


@pytest.fixture
def world(seed, monkeypatch, failing_texts):
    world = World(random.Random(seed), Store(), failing_texts)
    monkeypatch.setattr(files, "_store", lambda uri: world.store)
    monkeypatch.setattr(links, "identity", lambda uri: world.links.get(uri, uri))
    monkeypatch.setattr(links, "_count_links", lambda uri: uri in world.links)
    monkeypatch.setattr("brutus.corpus.planning._TASKS_PER_FILE", 2)
    monkeypatch.setattr("brutus.corpus.planning._UNITS_PER_CORE", 1)
    return world


@pytest.mark.parametrize("seed", range(int(os.environ.get("BRUTUS_SEEDS", 50))))
def test_whatever_came_before_a_run_leaves_one_copy_of_each_document(world):
    rng = world.rng
    for _ in range(3):
        drivers = []
        for _ in range(rng.randrange(5, 40)):
            drivers = [driver for driver in drivers if not driver.done]
            chance = rng.random()
            if chance < 0.35:
                world.slip()
            elif not drivers or (chance < 0.45 and len(drivers) < 3):
                drivers.append(Driver(rng, **random_flags(rng)))
            else:
                driver = rng.choice(drivers)
                driver.killed = chance > 0.92
                driver.advance(rng.choice([1, 2, 5, 15, 40, 100]))
        for driver in drivers:
            driver.killed = rng.random() < 0.5
            driver.finish()

        world.failing.clear()
        summary = Driver(rng).finish() or Driver(rng, overwrite=True).finish()
        rows = stored()
        texts = [text for some in rows.values() for _, text in some]
        assert len(texts) == len(set(texts)) == summary.stored.sentences
        listed = {uri: texts for uri, texts in world.now.items() if uri.startswith(INPUT)}
        for uri, versions in world.history.items():
            assert any({*rows.get(uri, [])} <= {*good(texts)} for texts in versions)  # no mixture
            if any(listed.get(uri, [])):
                assert rows[uri] == good(listed[uri])
        assert not summary.changed and summary.succeeded == succeeded(OUTPUT)
        assert summary.succeeded or summary.emptied or summary.lost
        damaged = [(u, n) for u, texts in listed.items() for n, t in enumerate(texts) if not t]
        found = [(r["source"], r["doc_index"]) for r in rejects(OUTPUT) if r["source"] in listed]
        assert sorted(found) == sorted(damaged) and summary.listed.rejects == len(damaged)


@pytest.mark.parametrize("seed", [0])
def test_a_crash_at_each_step_of_a_correction_never_shows_success_over_mixed_parts(world):
    rng, store = world.rng, world.store
    store.on_entry = lambda entry: None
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
