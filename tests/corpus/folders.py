"""Running the job in this process, and reading its output folder as a user would."""

import json

from brutus import storage
from brutus.core.jobs import Cluster
from brutus.core.settings.running import RunSettings
from brutus.corpus.driver import run_corpus
from brutus.formats.output.records import read_records, record_dicts

STORIES = [f"Story number {number:03} was filed late." for number in range(200)]


class Job:
    def __init__(self, root):
        self.input, self.output = f"{root}/in", f"{root}/out"

    def write(self, name, *texts):
        storage.write_bytes(f"{self.input}/{name}", jsonl(*texts))

    def settings(self, **flags):
        return RunSettings(**{"input": self.input, "output": self.output} | flags)

    def run(self, cluster=None, log=None, **flags):
        return run_corpus(self.settings(**flags), cluster or Cluster(), log)

    def texts(self):
        return [row["text"] for row in records(self.output)]


class Interrupted(Cluster):
    """Calls `event` once, after so many labeling tasks."""

    def __init__(self, tasks, event):
        self.tasks, self.event = tasks, event

    def run(self, function, items):
        results = []
        for item in items:
            if isinstance(item, list):
                self.tasks -= 1
                if self.tasks == -1:
                    self.event()
            results.append(function(item))
        return results


def crash():
    raise KeyboardInterrupt


def with_cores(cores):
    cluster = Cluster()
    cluster.cores = cores
    return cluster


def jsonl(*texts):
    """None stands for a damaged line."""
    lines = ('{"text": ' if text is None else json.dumps({"text": text}) for text in texts)
    return "".join(f"{line}\n" for line in lines).encode()


def parts(folder):
    return storage.list_files(f"{folder}/part-*")


def records(folder):
    rows = []
    for part in parts(folder):
        with storage.open_read(part) as stream:
            rows += (row for batch in read_records(stream, part.uri) for row in record_dicts(batch))
    return sorted(rows, key=lambda row: (row["source"], row["doc_index"], row["sentence"]))


def rejects(folder):
    files = storage.list_files(f"{folder}/_rejects-*")
    return [
        json.loads(line) for file in files for line in storage.read_bytes(file.uri).splitlines()
    ]


def succeeded(folder):
    return storage.stat(f"{folder}/_SUCCESS") is not None
