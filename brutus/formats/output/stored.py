"""Records that were stored earlier: a corpus run's output folder, or loose files."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa

from brutus import storage
from brutus.core.errors import InputError
from brutus.formats.job_folder import (
    MANIFEST,
    SUCCESS,
    Manifest,
    check_parts,
    decode_manifest,
    list_names,
    lost_rows,
)
from brutus.formats.output.records import read_records


def find_records(location: storage.Location) -> list[storage.File]:
    """The files to read. The parts of a run count only while the run is marked as successful."""
    uri = storage.normalize(location)
    finished = storage.stat(storage.join(uri, SUCCESS))  # before the listing
    files = storage.list_files(uri)
    parts = defaultdict(list)
    for file in files:
        folder, _, name = file.uri.rpartition("/")
        if name.startswith("part-") and folder.count("/") >= uri.count("/"):  # not named by a glob
            parts[folder].append(file)
    own = parts.pop(uri, [])
    _check_run(uri, own, finished)
    if own:
        return own
    for folder, some in parts.items():  # several runs' folders
        if storage.stat(storage.join(folder, MANIFEST)) or list_names(folder, "_ledger"):
            _check_run(folder, some, storage.stat(storage.join(folder, SUCCESS)))
    if not files:
        raise InputError(uri, None, "no records there; give the folder that label_corpus wrote")
    return files


def _check_run(folder: str, parts: Sequence[storage.File], finished: storage.File | None) -> None:
    manifest = decode_manifest(folder, Manifest) if finished else None
    if parts and (finished is None or finished != storage.stat(finished.uri)):
        raise InputError(
            folder,
            None,
            "there is no _SUCCESS, so the run is still going, failed or had too many rejects; "
            f"run it again, or ask for '{folder}/part-*' to take the rows as they are",
        )
    if manifest:
        check_parts(folder, manifest, parts)
        _check_lines(folder, manifest, parts)


def _check_lines(folder: str, manifest: Manifest, parts: Sequence[storage.File]) -> None:
    """0.2.0 recorded no sizes, and JSON Lines that was cut between two lines looks whole."""
    if manifest.sizes or not all(part.uri.endswith(".jsonl") for part in parts):
        return
    lines = 0
    for part in parts:
        with storage.open_read(part) as stream:
            lines += sum(line.endswith(b"\n") for line in stream)
    if lines < (written := manifest.counts.get("sentences", 0)):
        raise lost_rows(folder, f"a part was cut short, leaving {lines:,} of {written:,} sentences")


def read_stored(
    files: Iterable[storage.File], columns: Sequence[str] | None = None
) -> Iterator[pa.RecordBatch]:
    for file in files:
        with storage.open_read(file) as stream:
            yield from read_records(stream, file.uri, columns)
