"""Reprints: stories that are nearly the same as an earlier one."""

import logging
import math
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from brutus.core.arrays import Flags
from brutus.core.documents import Document, Entry
from brutus.core.errors import InputError
from brutus.formats.output.minhash import bands, nearly_same, signature, stacked
from brutus.formats.output.nested import Indexes
from brutus.text.dates import article_date

# `source` and `doc_index` alone are the key of one run, but runs can be read together.
DOCUMENT_KEY = ["source", "doc_index", "doc_hash", "doc_id", "date"]
STORY_COLUMNS = [*DOCUMENT_KEY, "sentence", "text"]

_PAIRS_AT_ONCE = 2**14

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Story:
    """What is remembered of a document while reprints are sought."""

    order: tuple[float, str, int]  # earliest first: its time, source and index
    signature: bytes | None

    @classmethod
    def of(cls, source: str, index: int, date: str | None, text: str) -> Story:
        return cls((_timestamp(date), source, index), signature(text))


@dataclass(frozen=True, slots=True)
class StoredStory:
    story: Story
    key: tuple[object, ...]  # the values of DOCUMENT_KEY
    first_sentence: int
    rows: int


def find_reprints(stories: Iterable[Story]) -> Flags:
    """For each story, whether an earlier one is nearly the same.

    Among the stories that share a band, each is compared only with the first and with the one
    before it. That keeps the work linear even when a story has a million copies.
    """
    orders, numbers, joined, count = [], [], bytearray(), 0
    for count, story in enumerate(stories, 1):
        if story.signature:
            orders.append(story.order)
            numbers.append(count - 1)
            joined += story.signature
    signatures = stacked(joined)
    by_time = np.array(sorted(range(len(orders)), key=orders.__getitem__), np.int64)
    reprinted = np.zeros(len(orders), np.bool_)
    for band in bands(signatures).T:
        ranked = by_time[np.argsort(band[by_time], kind="stable")]
        opens = np.append(True, band[ranked[1:]] != band[ranked[:-1]])
        later = np.flatnonzero(~opens)
        firsts = np.flatnonzero(opens)[np.cumsum(opens)[later] - 1]
        for earlier in (later - 1, firsts):
            pairs = np.stack([ranked[later], ranked[earlier]], 1)[~reprinted[ranked[later]]]
            for start in range(0, len(pairs), _PAIRS_AT_ONCE):
                copies, originals = pairs[start : start + _PAIRS_AT_ONCE].T
                reprinted[copies] = nearly_same(signatures[copies], signatures[originals])
    found = np.zeros(count, np.bool_)
    found[numbers] = reprinted
    _log.info(f"Left out {found.sum():,} of {count:,} documents as reprints.")
    return found


def stored_stories(records: Iterable[pa.RecordBatch]) -> Iterator[StoredStory]:
    """The documents of records that are in order. Only STORY_COLUMNS are needed."""
    rows = chain.from_iterable(
        zip(*(batch[name].to_pylist() for name in STORY_COLUMNS), strict=True) for batch in records
    )
    key: tuple[Any, ...] = ()
    texts: list[str] = []
    first = last = 0
    for row in chain(rows, [(None, None)]):  # the extra row ends the last document
        sentence, text = row[-2:]
        if row[:-2] != key or sentence <= last:
            if texts:
                source, index, _, _, date = key
                story = Story.of(source, index, date, "\n".join(texts))
                yield StoredStory(story, key, first, len(texts))
            key, first, texts = row[:-2], sentence, []
        last = sentence
        texts.append(text or "")


class Reprints:
    """Found in one pass over the records, to be left out in a second."""

    def __init__(self, records: Iterable[pa.RecordBatch]) -> None:
        rows: list[int] = []
        first_sentences: dict[int, int] = {}

        def stories() -> Iterator[Story]:
            for each in stored_stories(records):
                first = first_sentences.setdefault(hash(each.key), each.first_sentence)
                if first != each.first_sentence:
                    source, index, *_ = each.key
                    cause = f"the records of document {index} are out of order, so reprints cannot"
                    advice = "be found; sort them by source, doc_index and sentence"
                    raise InputError(str(source), None, f"{cause} {advice}")
                rows.append(each.rows)
                yield each.story

        self._found = find_reprints(stories())
        self._ends: Indexes = np.cumsum(rows, dtype=np.int64)

    def left_out_of(self, records: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        """The same records again, in any batches, without the reprints."""
        first = 0
        for batch in records:
            documents = np.searchsorted(self._ends, np.arange(first, first + len(batch)), "right")
            first += len(batch)
            reprinted = self._found[documents]
            yield batch.filter(~reprinted) if reprinted.any() else batch


def without_reprints(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Before labeling, which a reprint then does not cost. The entries wait in a temporary file."""
    with tempfile.TemporaryFile() as waiting:
        count = 0

        def stories() -> Iterator[Story]:
            nonlocal count
            for entry in entries:
                pickle.dump(entry, waiting)
                count += 1
                if isinstance(entry, Document):
                    yield Story.of(entry.source, entry.index, entry.date, entry.text)

        reprinted = iter(find_reprints(stories()))
        waiting.seek(0)
        for _ in range(count):
            entry = pickle.load(waiting)
            if not (isinstance(entry, Document) and next(reprinted)):
                yield entry


def _timestamp(date: str | None) -> float:
    """Seconds since 1970, in UTC unless a zone is given. A story with no clear date comes last."""
    day = article_date(date)
    if not date or not day:
        return math.inf
    moment = datetime(day.year, day.month, day.day, tzinfo=UTC)
    with suppress(ValueError):  # only these two spellings give the time of day
        moment = parsedate_to_datetime(date) if date[0].isalpha() else datetime.fromisoformat(date)
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
