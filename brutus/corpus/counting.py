"""Counts by input, and the digest that recognises an input under another name."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from brutus.core.documents import Document, Entry, NoParse, Reject
from brutus.core.hashes import doc_hash
from brutus.corpus.state import Counts, Digest

_DIGEST_BYTES = 8
_DIGESTED = ["source", "doc_id", "date", "doc_hash"]


def add_digests(digests: Iterable[Digest]) -> Digest:
    """Sums, so that they do not depend on where a file was cut into shards."""
    return Digest(*(sum(column) % 256**_DIGEST_BYTES for column in zip(*digests, strict=True)))


def _hash(source: str, id: str, date: str | None, text_hash: str) -> int:
    own_id = "" if id.startswith(source) else id  # a default id is made from the file's name
    data = f"{own_id}\0{date}\0{text_hash}".encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(data, digest_size=_DIGEST_BYTES).digest(), "big")


class Tally:
    def __init__(self) -> None:
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._read, self._failed = Counter[str](), Counter[str]()
        self._hashes: dict[tuple[str, int], int] = {}

    def count_entries(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in entries:
            kind = "no_parses" if isinstance(entry, NoParse) else "documents"
            self._counts[entry.source][kind] += 1
            if isinstance(entry, Document) and entry.text.strip():  # a blank one has no rows
                hashed = _hash(entry.source, entry.id, entry.date, doc_hash(entry.text))
                self._hashes[entry.source, entry.index] = hashed
                self._read[entry.source] += hashed
            yield entry

    def count_reject(self, reject: Reject) -> None:
        """Of an entry that was counted as a document."""
        self._counts[reject.source].update(documents=-1, rejects=1, failures=not reject.lasting)
        if not reject.lasting:
            self._failed[reject.source] += self._hashes.get((reject.source, reject.index), 0)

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
        for row in records.select(_DIGESTED).filter(_is_first(records)).to_pylist():
            self._counts[row["source"]]["documents"] += 1
            self._read[row["source"]] += _hash(*row.values())

    def of(self, source: str) -> Counts:
        return Counts(**self._counts[source])

    def sources_with(self, kind: str) -> list[str]:
        return [source for source, counts in self._counts.items() if counts[kind]]

    def digest(self, source: str) -> Digest:
        return add_digests([Digest(self._read[source], self._failed[source])])


def _is_first(records: pa.RecordBatch) -> pa.Array:
    """Whether each record is its document's first."""
    return pc.equal(records["sentence"], 0)
