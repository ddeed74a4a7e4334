"""Brutus's speed beside a BERT labeler's and release 0.2.0's, in one run on an idle Linux machine.

    python benchmarks/speed.py nltk_data/corpora/abc [--words N] [--only ROW ...]

Rates are by the wall clock, from reading the input to the stored records, in processes pinned to
one core unless two are stated. Start-up is reported apart.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from inputs import articles, write_inputs

HERE = Path(__file__).resolve().parent
BIN = Path(sys.executable).parent
RELEASE = "b15b790"  # 0.2.0
STAGES = {
    "products": "",
    "other operators": "60%",
    "role tagger": "",
    "outside": "40%",
    "discourse": "",
    "all": "",
}
MAIN_ROWS = ("text", "release", "peer", "parsed", "cold", "first")
OTHER_ROWS = ("length", "cores", "command", "python", "job", "dataframe", "formats")

Rows = Iterator[tuple[str, str, str]]  # what was measured, the result, and the target


class RowError(Exception):
    """One row cannot be measured. The others still are."""


class Bench:
    def __init__(self, folder: Path, peer_batches: int) -> None:
        self.folder, self.peer_batches = folder, peer_batches

    def run(self, *command: object, cores: int = 1, **variables: str) -> tuple[float, str]:
        """A command's seconds and the last line that it printed."""
        pinned = sorted(os.sched_getaffinity(0))[:cores]
        if len(pinned) < cores:
            raise RowError(f"it needs {cores} cores")
        environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        environment |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
        with (self.folder / "printed").open("w") as printed:
            begun = time.perf_counter()
            done = subprocess.run(
                list(map(str, command)),
                stdout=printed,
                stderr=subprocess.PIPE,
                text=True,
                env=environment | variables,
                preexec_fn=lambda: os.sched_setaffinity(0, pinned),
            )
            seconds = time.perf_counter() - begun
        if done.returncode:
            raise RowError(f"{done.args} failed:\n{done.stderr[-3000:]}")
        return seconds, (self.folder / "printed").read_text().strip().rpartition("\n")[2]

    def probe(self, name: str, *arguments: object, cores: int = 1) -> dict[str, float]:
        command = sys.executable, HERE / "probe.py", name, self.folder, *arguments
        return json.loads(self.run(*command, cores=cores)[1])

    def label(self, name: str, **variables: str) -> float:
        command = BIN / "brutus", "label", self.folder / name, "--format", "jsonl"
        return self.run(*command, **variables)[0]

    @cached_property
    def raw(self) -> dict[str, float]:
        return self.probe("records", "news.jsonl")

    @cached_property
    def bert(self) -> dict[str, float]:
        _ = self.raw  # the peer is given the verbs that Brutus found
        return self.probe("peer", self.peer_batches)

    @cached_property
    def derived(self) -> str:
        self.probe("derive")
        return "news.auto"

    @cached_property
    def start_up(self) -> float:
        return sorted(self.label("one.txt") for _ in range(3))[1]

    def against_one_process(self, seconds: float, cores: int = 1) -> str:
        rate = self.raw["words"] / seconds / cores
        return f"{rate:,.0f} words/s a core, {rate / self.raw['rate']:.0%} of one process's"

    def text(self) -> Rows:
        raw = self.raw
        yield f"Raw text to records, {raw['words']:,} words", f"{raw['rate']:,.0f} words/s", ""
        yield "Core-hours for a billion words", f"{1e9 / raw['rate'] / 3600:.0f}", ""
        yield "Peak memory", f"{raw['megabytes']:.0f} MB", "under 1,024 MB"

    def release(self) -> Rows:
        """By processor time, through `labeler.pipe`, with the two versions taking turns."""
        (earlier := self.folder / "release").mkdir()
        self.run(
            "git", "-C", HERE.parent, "archive", "--output", earlier / "tar", RELEASE, "brutus"
        )
        shutil.unpack_archive(earlier / "tar", earlier, "tar")
        command = sys.executable, HERE / "stages.py"
        self.run(*command, self.folder / "one.txt", PYTHONPATH=str(earlier))  # compiles
        runs = [
            json.loads(self.run(*command, self.folder / "news.jsonl", PYTHONPATH=str(path))[1])
            for path in (earlier, HERE.parent) * 2
        ]
        then, now = (min(runs[first::2], key=lambda run: run["all"]) for first in (0, 1))
        for stage, target in STAGES.items():
            share = f", {now[stage] / then[stage]:.0%}" if then[stage] else ""
            yield f"µs a word: {stage}", f"{now[stage]:.1f}; 0.2.0 {then[stage]:.1f}{share}", target
        yield "Against 0.2.0", f"{then['all'] / now['all']:.2f} times", "2"

    def peer(self) -> Rows:
        for kind, target in (("fp32", "200"), ("int8", "")):
            yield f"The peer, {kind}", f"{self.bert[kind]:,.0f} words/s", ""
            ratio = self.raw["rate"] / self.bert[kind]
            yield f"Raw text against the {kind} peer", f"{ratio:.1f} times", target

    def parsed(self) -> Rows:
        found = self.probe("records", self.derived)
        yield (
            f"Parser output to records, {found['words']:,} words",
            f"{found['rate']:,.0f} words/s",
            "",
        )
        if "bert" in vars(self):
            ratio = found["rate"] / self.bert["fp32"]
            yield "Parser output against the fp32 peer", f"{ratio:.0f} times", "150"

    def cold(self) -> Rows:
        yield "`brutus label` on one sentence", f"{self.start_up:.2f} s", "2 s"

    def first(self) -> Rows:
        seconds = self.label("one.txt", NUMBA_CACHE_DIR=str(self.folder / "no-kernels-yet"))
        yield "The very first call, compiling its kernels", f"{seconds:.1f} s", "30 s"

    def length(self) -> Rows:
        short, long = (self.probe("records", f"{name}.jsonl")["rate"] for name in ("short", "long"))
        yield "Time a word, 100-word sentences against 20", f"{short / long:.2f} times", "2.5"

    def cores(self) -> Rows:
        if self.raw["words"] < 50_000:
            raise RowError("small input stays in one process; pass --words 50000 or more")
        ratio = self.probe("pool", cores=2)["rate"] / self.raw["rate"]
        yield "Two cores against one", f"{ratio:.2f} times", "1.8"

    def command(self) -> Rows:
        seconds = self.label("news.jsonl") - self.start_up
        yield "`brutus label --format jsonl`", self.against_one_process(seconds), ""

    def python(self) -> Rows:
        found = self.probe("python")
        yield "`labeler.pipe`", self.against_one_process(found["seconds"]), ""
        yield "`labeler.label` on one sentence", f"{found['one'] * 1e3:.1f} ms", ""

    def job(self) -> Rows:
        submit = BIN / "spark-submit", "--master", "local[2]", HERE.parent / "jobs/label_corpus.py"
        one, whole = (
            self.run(*submit, "--input", path, "--output", f"{path}.out", cores=2)[0]
            for path in (self.folder / "one.txt", self.folder / "news.jsonl")
        )
        yield "The Spark job on one sentence", f"{one:.1f} s", ""
        yield "The Spark job, two cores", self.against_one_process(whole, 2), ""
        yield "... less its time on one sentence", self.against_one_process(whole - one, 2), "85%"

    def dataframe(self) -> Rows:
        found = self.probe("dataframe", cores=2)
        yield (
            "`brutus.spark.label`, two cores",
            self.against_one_process(found["seconds"], 2),
            "92%",
        )
        yield "`brutus.spark.label` on one sentence", f"{found['one']:.2f} s", ""

    def formats(self) -> Rows:
        rate, _ = self.raw["rate"], self.derived  # both leave files that these probes read
        for step in ("reading", "writing"):
            for form, seconds in self.probe(step).items():
                share = f"{seconds * rate:.1%} of the time for raw text"
                yield f"{step.title()} {form}", f"{seconds * 1e6:.2f} µs a word, {share}", ""


def processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    return next((line.partition(": ")[2] for line in lines if "model name" in line), "unknown")


def main() -> None:
    rows = (*MAIN_ROWS, *OTHER_ROWS)
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("abc", type=Path, help="the folder corpora/abc of nltk_data")
    parser.add_argument("--words", type=int, default=200_000, help="(default: %(default)s)")
    parser.add_argument("--peer-batches", type=int, default=8, help="(default: %(default)s)")
    parser.add_argument(
        "--only", nargs="+", choices=["main", *rows], help=f"main is {' '.join(MAIN_ROWS)}"
    )
    arguments = parser.parse_args()
    if not (arguments.abc / "rural.txt").is_file():
        parser.error(f"{arguments.abc} holds no rural.txt; name the folder corpora/abc")
    wanted = {*(arguments.only or rows), *MAIN_ROWS * ("main" in (arguments.only or ()))}
    print(f"Processor: {processor()}\n\n| | Measured | Target |\n|---|---|---|")
    failures = []
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(list(articles(arguments.abc, arguments.words)), Path(folder))
        bench = Bench(Path(folder), arguments.peer_batches)
        for name in filter(wanted.__contains__, rows):
            try:
                for row in getattr(bench, name)():
                    print("| " + " | ".join(row) + " |", flush=True)
            except RowError as error:
                failures.append(f"{name} was not measured: {error}")
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
