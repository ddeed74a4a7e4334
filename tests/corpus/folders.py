"""Reading an output folder as a user would, and a cluster that is just this process."""

import json
from dataclasses import dataclass

from brutus import storage
from brutus.formats.output.records import read_records, record_dicts


@dataclass
class ThisProcess:
    cores: int = 1

    def count_cores(self):
        return self.cores

    def run(self, function, items):
        return [function(item) for item in items]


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
