"""How a corpus run scales.

python benchmarks/corpus_scaling.py plan          # a simulated listing of a million files
python benchmarks/corpus_scaling.py grow FILE     # one copy of a line-based file, then ten
"""

import argparse
import gzip
import resource
import tempfile
import time
from pathlib import Path
from unittest import mock

from brutus import storage
from brutus.core.jobs import Cluster
from brutus.core.records import RECORD_FORMAT_VERSION
from brutus.core.settings.running import RunSettings
from brutus.corpus import driver
from brutus.corpus.ledger import Ledger, part_name, staged_name
from brutus.corpus.state import Counts, Digest, Head, Part, Receipt, Spec


def local_cluster(cores: int) -> Cluster:
    """Tasks run in this process, so its CPU time and memory are the whole run's."""
    cluster = Cluster()
    cluster.cores = cores
    return cluster


def report(name: str, started: float) -> None:
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(f"{name}: {time.process_time() - started:.1f} CPU s, peak so far {megabytes:,} MB")


def plan(folder: str, files: int) -> None:
    """The real driver and ledger, with a made-up listing and tasks that label nothing."""

    def listing(uri: str) -> list[storage.File]:
        names = (f"{uri}/2024/{n % 365:03}/article-{n:08}.json" for n in range(files))
        return sorted(storage.File(name, 4000, f"{n:032x}") for n, name in enumerate(names))

    def attempt(ledger: Ledger, head: Head, spec: Spec, task: list[tuple[int, int]]) -> None:
        for number, offset in task:
            if number == 0:
                report(f"planning {files:,} files", started)
            uris = [shard.source.uri for shard in ledger.unit(head, offset)]
            part = Part(part_name(head, number, spec.format), uris, 0, RECORD_FORMAT_VERSION)
            storage.write_bytes(ledger.uri(staged_name(part.name)), b"")
            counts = dict.fromkeys(uris, Counts(documents=1, sentences=25, words=600))
            digests = {uri: Digest(h := abs(hash(uri)), 0, h, h) for uri in uris}
            ledger.claim(head, number, Receipt(counts, [part], set(), digests))

    settings = RunSettings(input="s3://news/wire", output=folder)
    with (
        mock.patch("brutus.storage.list_files", listing),
        mock.patch.object(driver, "attempt_task", attempt),
    ):
        for name in ("the whole first run", "a second run, with nothing new"):
            started = time.process_time()
            assert driver.run_corpus(settings, local_cluster(1000)).stored.documents == files
            report(name, started)


def grow(folder: str, file: Path) -> None:
    """One gzip, which is the hardest input to share out. The first run only warms up."""
    for run, copies in enumerate((1, 1, 10)):
        source = Path(folder, f"{run}-{file.name}.gz")
        with gzip.open(source, "wb", compresslevel=1) as stream:
            stream.writelines([file.read_bytes()] * copies)
        settings = RunSettings(input=str(source), output=f"{folder}/{run}", max_rejected="100%")
        started = time.process_time()
        summary = driver.run_corpus(settings, local_cluster(2))
        report(f"{summary.stored.words:,} words{'' if run else ', cold'}", started)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("plan").add_argument("--files", type=int, default=1_000_000)
    commands.add_parser("grow").add_argument("file", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.command == "plan":
            plan(folder, arguments.files)
        else:
            grow(folder, arguments.file)


if __name__ == "__main__":
    main()
