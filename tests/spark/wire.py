"""A small newswire of derivations, and a watch on the output folder of a run in flight."""

import gzip
import json

from brutus import storage
from tests.corpus.folders import records, succeeded
from tests.servers import wait_until

STORIES = 30
DERIVATION = (
    r"(<T S[dcl] 1 2> (<T NP 0 1> (<L N NNS NNS Crews N>) ) (<T S[dcl]\NP 0 2> "
    r"(<L (S[dcl]\NP)/NP VBD VBD shut (S[dcl]\NP)/NP>) (<T NP 1 2> "
    r"(<L NP[nb]/N DT DT the NP[nb]/N>) (<L N NN NN {} N>) ) ) )"
)


def auto(*nouns):
    return "".join(f"ID={noun}\n{DERIVATION.format(noun)}\n" for noun in nouns).encode()


class Wire:
    """One gzip, cut into a unit per sentence so that a run lasts long enough to disturb."""

    def __init__(self, root):
        self.input, self.output = f"{root}/in é+%20", f"{root}/out"
        self.nouns = [f"road{number}" for number in range(STORIES)]
        storage.write_bytes(f"{self.input}/a.auto.gz", gzip.compress(auto(*self.nouns)))
        self.flags = ["--input", self.input, "--output", self.output, "--model", "ccg"]
        self.flags += ["--unit-megabytes", "0.0002"]

    def receipts(self):
        return storage.list_files(f"{self.output}/_brutus/_*-receipt-??????")

    def wait_for_progress(self, is_running):
        """The parts that the first finished units have claimed."""
        wait_until(lambda: len(self.receipts()) >= 2 or not is_running())
        receipts = [json.loads(storage.read_bytes(file.uri)) for file in self.receipts()]
        assert 2 <= len(receipts) < STORIES
        return [name for receipt in receipts for name, *_ in receipt["parts"]]

    def assert_whole(self, expected, finished_before):
        assert succeeded(self.output)
        assert without_source(records(self.output)) == expected
        assert all(storage.stat(f"{self.output}/{name}") for name in finished_before)


def without_source(rows):
    return [row | {"source": None} for row in rows]
