"""Counts by input, and the digest that recognises an input under another name."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from brutus.core.documents import Document, Entry, NoParse, Reject
from brutus.core.hashes import doc_hash
from brutus.corpus.state import Counts, Digest

_DIGEST_BYTES = 8
DIGEST_MODULUS = 256**_DIGEST_BYTES
_DIGESTED = ["source", "doc_index", "doc_id", "date", "doc_hash", "meta"]


def add_digests(digests: Iterable[Digest]) -> Digest:
    """The result does not depend on where a file was cut into shards."""
    *summed, least = zip(Digest(), *digests, strict=True)
    read, failed, first = (sum(column) % DIGEST_MODULUS for column in summed)
    return Digest(read, failed, first, min(filter(None, least), default=0))


def stored_hashes(records: pa.RecordBatch) -> Iterator[tuple[str, int, int]]:
    """The source, index and hash of each document that begins in these records."""
    for row in records.select(_DIGESTED).filter(_is_first(records)).to_pylist():
        source, index, id, date, text_hash, meta = row.values()
        yield source, index, _hash(source, id, date, text_hash, meta or ())


def _hash(
    source: str, id: str, date: str | None, text_hash: str, meta: Iterable[tuple[str, str | None]]
) -> int:
    own_id = "" if id.startswith(source) else id  # a default id is made from the file's name
    data = json.dumps([own_id, date, text_hash, dict(meta)], sort_keys=True).encode()
    return int.from_bytes(hashlib.blake2b(data, digest_size=_DIGEST_BYTES).digest(), "big")


class Tally:
    def __init__(self) -> None:
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._hashes: dict[str, dict[int, int]] = defaultdict(dict)  # by source and index
        self._failed = Counter[str]()

    def count_entries(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in entries:
            kind = "no_parses" if isinstance(entry, NoParse) else "documents"
            self._counts[entry.source][kind] += 1
            if isinstance(entry, Document) and entry.text.strip():  # a blank one has no rows
                self._hashes[entry.source][entry.index] = _hash(
                    entry.source, entry.id, entry.date, doc_hash(entry.text), entry.meta.items()
                )
            yield entry

    def count_reject(self, reject: Reject) -> None:
        """Of an entry that was counted as a document."""
        self._counts[reject.source].update(documents=-1, rejects=1, failures=not reject.lasting)
        if not reject.lasting:
            self._failed[reject.source] += self._hashes[reject.source].get(reject.index, 0)

    def count_records(self, records: pa.RecordBatch) -> None:
        is_foreign = pc.and_(pc.equal(records["status"], "foreign"), _is_first(records))
        columns = records["source"], pc.list_value_length(records["tokens"]), is_foreign
        for source, words, foreign in zip(*(c.to_pylist() for c in columns), strict=True):
            counts = self._counts[source]
            counts["sentences"] += 1
            counts["words"] += words
            counts["foreign"] += foreign

    def count_stored(self, records: pa.RecordBatch) -> None:
        """Records whose entries are not at hand."""
        self.count_records(records)
        for source, index, hashed in stored_hashes(records):
            self._counts[source]["documents"] += 1
            self._hashes[source][index] = hashed

    def of(self, source: str) -> Counts:
        return Counts(**self._counts[source])

    def sources_with(self, kind: str) -> list[str]:
        return [source for source, counts in self._counts.items() if counts[kind]]

    def digest(self, source: str) -> Digest:
        hashes = self._hashes[source]
        landmarks = hashes.get(0, 0), min(hashes.values(), default=0)
        return add_digests([Digest(sum(hashes.values()), self._failed[source], *landmarks)])


def _is_first(records: pa.RecordBatch) -> pa.Array:
    """Whether each record is its document's first."""
    return pc.equal(records["sentence"], 0)
