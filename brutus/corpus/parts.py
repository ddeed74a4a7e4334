"""On an executor: write a part under its staged name, or copy some of one into another."""

import io
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

import msgspec
import pyarrow as pa
import pyarrow.compute as pc

import brutus
from brutus import storage
from brutus.core.documents import Reject
from brutus.core.errors import InputError
from brutus.core.records import RECORD_FORMAT_VERSION
from brutus.core.settings.running import OutputFormat
from brutus.corpus.ledger import Ledger, part_name, staged_name
from brutus.corpus.state import Head, Loss, Part
from brutus.formats.output.records import read_records, write_jsonl, write_parquet

Documents = Mapping[str, set[int]]  # their indexes, by input

_WRITERS = {"parquet": write_parquet, "jsonl": write_jsonl}
_FAILURE_IN_0_2_0 = "the labeler failed on this document"


class StoredReject(msgspec.Struct):
    source: str
    doc_index: int
    line: int | None
    cause: str
    failed_in: str | None = None  # the version of Brutus, if the fault was not the input's

    def __post_init__(self) -> None:
        if not self.failed_in and self.cause.startswith(_FAILURE_IN_0_2_0):
            self.failed_in = "0.2.0"

    @property
    def reject(self) -> Reject:
        return Reject(self.source, self.doc_index, self.line, self.cause, not self.failed_in)


def encode_reject(reject: Reject) -> bytes:
    cause = reject.cause.encode(errors="backslashreplace").decode()  # it may quote bad text
    failed_in = None if reject.lasting else brutus.__version__
    return _line(StoredReject(reject.source, reject.index, reject.line, cause, failed_in))


def _line(reject: StoredReject) -> bytes:
    return msgspec.json.encode(reject) + b"\n"


def read_rejects(uri: str) -> Iterator[StoredReject]:
    with storage.open_read(uri) as stream:
        for number, line in enumerate(stream, 1):
            try:
                yield msgspec.json.decode(line, type=StoredReject)
            except (msgspec.DecodeError, UnicodeError) as error:
                raise InputError(uri, number, f"{error}; delete this list of rejects") from error


def stage_records(
    ledger: Ledger, head: Head, unit: int, format: OutputFormat, batches: Iterable[pa.RecordBatch]
) -> Part:
    name, sources = part_name(head, unit, format), set[str]()

    def noted() -> Iterator[pa.RecordBatch]:
        for batch in batches:
            sources.update(batch["source"].unique().to_pylist())
            yield batch

    with storage.open_write(ledger.uri(staged_name(name))) as stream:
        _WRITERS[format](noted(), stream)
        size = stream.tell()
    return Part(name, sorted(sources), size, RECORD_FORMAT_VERSION)


def stage_rejects(
    ledger: Ledger, head: Head, unit: int, lines: Iterable[bytes], sources: list[str]
) -> Part:
    name = part_name(head, unit, None)
    with storage.open_write(ledger.uri(staged_name(name))) as stream:
        stream.writelines(lines)
        return Part(name, sources, stream.tell())


class Copy(NamedTuple):
    """What to keep of a part."""

    uri: str
    part: Part
    kept: set[str]  # inputs
    retried: set[str]  # inputs whose failures leave a part of rejects
    doubled: Documents  # which leave a part of records


def copy_part(ledger: Ledger, head: Head, format: OutputFormat, item: tuple[int, Copy]) -> Part:
    """Stage the copy, which has today's schema."""
    number, (uri, part, kept, retried, doubled) = item
    if not part.holds_rejects:
        return stage_records(ledger, head, number, format, read_part(uri, part, kept, doubled))
    _check_size(uri, part)
    sources: set[str] = set()

    def lines() -> Iterator[bytes]:
        for reject in read_rejects(uri):
            if reject.source in kept and not (reject.failed_in and reject.source in retried):
                sources.add(reject.source)
                yield _line(reject)

    return stage_rejects(ledger, head, number, lines(), [])._replace(sources=sorted(sources))


def read_part(
    uri: str, part: Part, sources: Collection[str], skipped: Documents
) -> Iterator[pa.RecordBatch]:
    """The records of these inputs, but for the skipped documents."""
    _check_size(uri, part)
    wanted = pa.array(list(sources), pa.string())
    indexes = {source: pa.array(skipped[source]) for source in part.sources if source in skipped}
    with storage.open_read(uri) as stream:
        for batch in read_records(stream, uri):
            is_kept = pc.is_in(batch["source"], wanted)
            for source, numbers in indexes.items():
                is_own = pc.equal(batch["source"], source)
                is_kept = pc.and_not(
                    is_kept, pc.and_(is_own, pc.is_in(batch["doc_index"], numbers))
                )
            yield batch.filter(is_kept)


def _check_size(uri: str, part: Part) -> None:
    file = storage.stat(uri)
    if file and part.size not in (None, file.size):
        raise storage.ChangedFileError(f"{uri}: changed during the run; run again")


def salvage_part(
    ledger: Ledger, head: Head, format: OutputFormat, item: tuple[int, tuple[str, Loss]]
) -> tuple[Part, Loss]:
    """Stage the readable rows of a damaged or restored part that the folder still lacks."""
    number, (name, loss) = item
    data, seen = storage.read_bytes(ledger.uri(name)), Counter[str]()

    def is_lacking(source: str) -> bool:
        seen[source] += 1
        return source in loss.salvaged and seen[source] > loss.salvaged[source]

    def rows() -> Iterator[pa.RecordBatch]:
        whole = data
        if format == "jsonl":
            whole = b"\n".join(line for line in data.splitlines() if _is_json(line))
        with suppress(InputError, OSError):  # Arrow's error for a damaged page is an OSError
            for batch in read_records(io.BytesIO(whole), name):
                lacking = [is_lacking(source) for source in batch["source"].to_pylist()]
                yield batch.filter(pa.array(lacking, pa.bool_()))

    part = stage_records(ledger, head, number, format, rows())
    return part, Loss({uri: max(had, seen[uri]) for uri, had in loss.salvaged.items()}, len(data))


def _is_json(line: bytes) -> bool:
    with suppress(msgspec.DecodeError, UnicodeError):
        return bool(msgspec.json.decode(line, type=dict))
    return False
