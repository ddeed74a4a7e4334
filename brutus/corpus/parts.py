"""Writing a part under its staged name, and rewriting one without some of its inputs."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec
import pyarrow as pa
import pyarrow.compute as pc

from brutus import storage
from brutus.core.documents import Reject
from brutus.core.settings.running import OutputFormat
from brutus.corpus.ledger import Ledger, part_name, staged_name
from brutus.corpus.state import Head
from brutus.formats.output.records import read_records, write_jsonl, write_parquet

_WRITERS = {"parquet": write_parquet, "jsonl": write_jsonl}


class StoredReject(msgspec.Struct, frozen=True):
    source: str
    doc_index: int
    line: int | None
    cause: str


def encode_reject(reject: Reject) -> bytes:
    cause = reject.cause.encode(errors="backslashreplace").decode()  # it may quote bad text
    return (
        msgspec.json.encode(StoredReject(reject.source, reject.index, reject.line, cause)) + b"\n"
    )


def read_rejects(uri: str) -> Iterator[Reject]:
    with storage.open_read(uri) as stream:
        for line in stream:
            yield Reject(*msgspec.structs.astuple(msgspec.json.decode(line, type=StoredReject)))


def stage_records(
    ledger: Ledger, head: Head, unit: int, format: OutputFormat, batches: Iterable[pa.RecordBatch]
) -> str:
    name = part_name(head, unit, format)
    with storage.open_write(ledger.uri(staged_name(name))) as stream:
        _WRITERS[format](batches, stream)
    return name


def stage_rejects(ledger: Ledger, head: Head, unit: int, lines: Iterable[bytes]) -> str:
    name = part_name(head, unit, None)
    with storage.open_write(ledger.uri(staged_name(name))) as stream:
        stream.writelines(lines)
    return name


class Rewrite(NamedTuple):
    uri: str
    holds_rejects: bool
    dropped: set[str]


def rewrite(ledger: Ledger, head: Head, format: OutputFormat, item: tuple[int, Rewrite]) -> str:
    """On an executor: stage a copy of a part without some of its inputs, and give its name."""
    number, (uri, holds_rejects, dropped) = item
    if holds_rejects:
        kept = (encode_reject(r) for r in read_rejects(uri) if r.source not in dropped)
        return stage_rejects(ledger, head, number, kept)
    sources = pa.array(dropped, pa.string())
    with storage.open_read(uri) as stream:
        batches = (
            batch.filter(pc.invert(pc.is_in(batch["source"], sources)))
            for batch in read_records(stream, uri)
        )
        return stage_records(ledger, head, number, format, batches)
