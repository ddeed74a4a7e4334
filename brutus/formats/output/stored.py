"""Records that were stored earlier: a corpus run's output folder, or loose files."""

from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa

from brutus import storage
from brutus.core.errors import InputError
from brutus.formats.output.records import read_records


def find_records(location: storage.Location) -> list[storage.File]:
    """The files to read. The parts of a run count only while the run is marked as successful."""
    uri = storage.normalize(location)
    marker = storage.join(uri, "_SUCCESS")
    finished = storage.stat(marker)
    files = storage.list_files(uri)
    if not files:
        raise InputError(uri, None, "no records there; give the folder that label_corpus wrote")
    parts = [file for file in files if file.uri.startswith(storage.join(uri, "part-"))]
    if parts and (finished is None or finished != storage.stat(marker)):
        raise InputError(
            uri,
            None,
            "there is no _SUCCESS, so the run is still going, failed or had too many rejects; "
            f"run it again, or ask for '{uri}/part-*' to take the rows as they are",
        )
    return parts or files


def read_stored(
    files: Iterable[storage.File], columns: Sequence[str] | None = None
) -> Iterator[pa.RecordBatch]:
    for file in files:
        with storage.open_read(file) as stream:
            yield from read_records(stream, file.uri, columns)
