"""Running a training job: its input cut into shards, a part for each, and their reports summed."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import msgspec

from brutus import storage
from brutus.core.errors import BrutusError, InputError
from brutus.core.jobs import Cluster, pack
from brutus.core.settings.training_jobs import FolderSettings
from brutus.formats import job_folder
from brutus.formats.job_folder import MANIFEST, SUCCESS, FolderError, list_names
from brutus.formats.treebank.job_folder import Kind, TrainingManifest

SHARD_BYTES = 4 << 20
REJECTED = "rejected"
_GZIP_RATIO = 15
_ERRORS_SHOWN = 5
_REJECTS, _STAGED = "_rejects", "_staged-"
_OURS = re.compile(rf"({_STAGED})?(part-\d+\.\w+|{MANIFEST}|{_REJECTS})|{SUCCESS}")


class Shard(NamedTuple):
    """Some of the input's files, and which of each file's sentences to take."""

    files: slice
    offset: int
    stride: int
    stem: str  # the URI to write its part to, less the suffix

    def take[Item](self, items: Iterable[Item]) -> Iterator[Item]:
        return islice(items, self.offset, None, self.stride)


@dataclass
class Report:
    """Every sentence is counted under exactly one outcome."""

    outcomes: Counter[str] = field(default_factory=Counter)
    errors: list[tuple[str, InputError]] = field(default_factory=list)

    def note(self, outcome: str, error: InputError) -> None:
        self.outcomes[outcome] += 1
        self.errors.append((outcome, error))

    def __str__(self) -> str:
        lines = [f"{self.outcomes.total():>9,} sentences"]
        lines += [f"{count:>9,} {outcome}" for outcome, count in self.outcomes.most_common()]
        rejects = [str(error) for outcome, error in self.errors if outcome == REJECTED]
        return "\n".join(lines + rejects[:_ERRORS_SHOWN])


def run_shards(
    work: Callable[[Shard], Report],
    files: Sequence[storage.File],
    settings: FolderSettings,
    kind: Kind,
    cluster: Cluster | None,
) -> Report:
    """Stage a part for each shard. An earlier run's parts stay until `publish`."""
    folder = storage.normalize(settings.output)
    if any(file.uri.startswith(f"{folder}/") for file in files):
        raise FolderError(f"{folder} holds the input; give another folder as --output")
    _prepare_folder(folder, kind, settings.overwrite)
    total, cluster = Report(), cluster or Cluster()
    for report in cluster.run(work, _plan_shards(files, cluster.cores, folder)):
        total.outcomes += report.outcomes
        total.errors += report.errors
    return total


def publish(report: Report, settings: FolderSettings, kind: Kind, sources: Iterable[str]) -> None:
    """Put the staged parts in place. A run that rejected too much replaces no finished one."""
    folder = storage.normalize(settings.output)
    names = list_names(folder)
    sizes = {
        name.removeprefix(_STAGED): file.size
        for name, file in names.items()
        if name.startswith(_STAGED)
    }
    manifest = TrainingManifest(
        kind=kind, sources=(*sources,), counts=dict(report.outcomes), parts=(*sizes,), sizes=sizes
    )
    rows = [
        {"outcome": outcome, "source": error.source, "line": error.line, "cause": error.cause}
        for outcome, error in report.errors
    ]
    rejects = f"{folder}/{_STAGED}{_REJECTS}"
    storage.write_bytes(rejects, msgspec.json.Encoder().encode_lines(rows))
    storage.write_bytes(f"{folder}/{_STAGED}{MANIFEST}", job_folder.encode_manifest(manifest))
    used = sum(count for name, count in report.outcomes.items() if not name.startswith("skipped"))
    has_too_many = 100 * report.outcomes[REJECTED] > settings.max_rejected_percent * used
    if (sizes and not has_too_many) or SUCCESS not in names:
        leaving = [name for name in names if name.startswith("part-")]
        renamed = {_STAGED + name: name for name in (*sizes, _REJECTS, MANIFEST)}
        job_folder.replace_parts(folder, leaving, renamed)
        rejects = f"{folder}/{_REJECTS}"
    if has_too_many:
        raise BrutusError(
            f"over {settings.max_rejected_percent:g}% of the sentences were rejected; mend those "
            f"listed in {rejects}, or raise --max-rejected-percent\n{report}"
        )
    if not sizes:
        raise BrutusError(f"{settings.input} has no sentence that this job can use\n{report}")
    storage.write_bytes(f"{folder}/{SUCCESS}", b"")


def _prepare_folder(folder: str, kind: Kind, overwrite: bool) -> None:
    """Refuse a folder that is not this job's, and clear what a killed run left in it."""
    names = list_names(folder)
    manifest = job_folder.decode_manifest(folder, TrainingManifest)
    is_ours = manifest is not None and manifest.kind == kind
    unfinished = {name for name in names if storage.is_unfinished(name)}
    job_folder.refuse_foreign_files(
        folder, names.keys() - unfinished, lambda name: is_ours and bool(_OURS.fullmatch(name))
    )
    if SUCCESS in names and not overwrite:
        raise FolderError(f"{folder} holds a finished run; add --overwrite to replace it")
    storage.delete(f"{folder}/{n}" for n in names if n in unfinished or n.startswith(_STAGED))
    if not manifest:  # it marks the folder as this job's
        empty = job_folder.encode_manifest(TrainingManifest(kind=kind))
        storage.write_bytes(f"{folder}/{MANIFEST}", empty)


def _plan_shards(files: Sequence[storage.File], cores: int, folder: str) -> list[Shard]:
    """Small files go together. A large one is shared by sentence, since gzip cannot be cut."""
    weights = [file.size * (_GZIP_RATIO if file.uri.endswith(".gz") else 1) for file in files]
    shards: list[Shard] = []
    for group in pack(weights, SHARD_BYTES):
        stride = max(1, min(cores, sum(weights[group]) // SHARD_BYTES))
        for offset in range(stride):
            shards.append(Shard(group, offset, stride, f"{folder}/{_STAGED}part-{len(shards):05}"))
    return shards
