"""Records that were stored earlier: a corpus run's output folder, or loose files."""

from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa

from brutus import storage
from brutus.core.errors import InputError
from brutus.formats.job_folder import SUCCESS, Manifest, check_parts, decode_manifest, lost_rows
from brutus.formats.output.records import read_records


def find_records(location: storage.Location) -> list[storage.File]:
    """The files to read. The parts of a run count only while the run is marked as successful."""
    uri = storage.normalize(location)
    marker = storage.join(uri, SUCCESS)
    finished = storage.stat(marker)
    files = storage.list_files(uri)
    parts = [file for file in files if file.uri.startswith(storage.join(uri, "part-"))]
    manifest = decode_manifest(uri, Manifest) if finished else None
    if parts and (finished is None or finished != storage.stat(marker)):
        raise InputError(
            uri,
            None,
            "there is no _SUCCESS, so the run is still going, failed or had too many rejects; "
            f"run it again, or ask for '{uri}/part-*' to take the rows as they are",
        )
    if manifest:
        check_parts(uri, manifest, parts)
        _check_lines(uri, manifest, parts)
    if not files:
        raise InputError(uri, None, "no records there; give the folder that label_corpus wrote")
    return parts or files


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
