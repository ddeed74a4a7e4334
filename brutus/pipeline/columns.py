"""Arrow records from labels, a column at a time. This is where strings are made."""

from typing import Any

import numpy as np
import pyarrow as pa

from brutus.core.arrays import offsets_by_owner, offsets_of, owners_of, ranges
from brutus.core.propositions import KINDS, VERB
from brutus.core.records import ARGUMENT, PROPOSITION, RECORD, TOKEN
from brutus.core.strings import Strings
from brutus.labeling.fields import Labels
from brutus.pipeline.passages import Text


def build_records(text: Text, labels: Labels | None) -> pa.RecordBatch:
    """A record for each sentence. Text with no labels is foreign."""
    first_word, count, slices = text.first_word, len(text.passage_of), _Slices(text)
    words = np.arange(len(text.words))
    tokens = slices.of(words, words + 1)
    status = pa.repeat("foreign", count)
    propositions = pa.array([[]] * count, pa.list_(PROPOSITION))
    if labels:
        tokens |= {"lemma": labels.lemmas.to_arrow(), "tag": labels.tags.to_arrow()}
        broken = np.bincount(owners_of(first_word), labels.fragments, count) > 1
        status = Strings(broken.astype(np.int32), ["parsed", "fragments"]).to_arrow()
        first = np.searchsorted(labels.predicates.word, first_word)
        propositions = _lists(first, PROPOSITION, _propositions(text, slices, labels))

    documents = [passage.document for passage in text.passages]
    of_passage = {
        "source": [document.source for document in documents],
        "doc_index": [document.index for document in documents],
        "doc_id": [document.id for document in documents],
        "doc_hash": [passage.hash for passage in text.passages],
        "date": [document.date for document in documents],
        "meta": [list(document.meta.items()) for document in documents],
    }
    shift = [passage.first_sentence for passage in text.passages] - text.first_sentence[:-1]
    records = {
        **{
            k: pa.array(v, RECORD.field(k).type).take(text.passage_of)
            for k, v in of_passage.items()
        },
        "section": [name for passage in text.passages for name in passage.split.section],
        "sentence": np.arange(count) + shift[text.passage_of],
        **slices.of(first_word[:-1], first_word[1:]),
        "status": status,
        "tokens": _lists(first_word, TOKEN, tokens),
        "propositions": propositions,
    }
    return pa.RecordBatch.from_struct_array(_structs(pa.struct(RECORD), records))


def _propositions(text: Text, slices: _Slices, labels: Labels) -> dict[str, Any]:
    offset = text.first_word[owners_of(text.first_word)]  # a token counts in its sentence
    word, kind, lemma, roleset = labels.predicates
    predicate, role, start, end, confidence, _ = labels.arguments
    voice = Strings(labels.passive.astype(np.int32), ["active", "passive"])
    arguments = {
        "role": role.to_arrow(),
        "token_start": start - offset[start],
        "token_end": end - offset[start],
        **slices.of(start, end),
        "heads": pa.ListArray.from_arrays(
            offsets_of(labels.head_count), labels.heads - offset[labels.heads]
        ),
        "preposition": labels.preposition.to_arrow(null=labels.preposition.equals("")),
        "antecedent": pa.array(labels.antecedent, mask=labels.antecedent < 0),
        "confidence": confidence.round(4),
    }
    return {
        "token": word - offset[word],
        "lemma": lemma.to_arrow(),
        "roleset": roleset.to_arrow(),
        "kind": Strings(kind, KINDS).to_arrow(),
        "voice": voice.to_arrow(null=kind != VERB),
        "negated": labels.negated,
        "modal": labels.lemmas.take(labels.modal).to_arrow(null=labels.modal < 0),
        "parent": pa.array(labels.parent - offset[word], mask=labels.parent < 0),
        "arguments": _lists(offsets_by_owner(predicate, len(word)), ARGUMENT, arguments),
    }


class _Slices:
    """Cuts many strings out of the documents' text at once, as UTF-8."""

    def __init__(self, text: Text) -> None:
        # An empty sentence is given the place of one more word, which is at 0 and has no text.
        self._start, self._end = (
            np.append(text.start, np.int32(0)),
            np.append(text.end, np.int32(0)),
        )
        first_word = text.first_word[text.first_sentence]
        starts = self._start[first_word[:-1]]
        ends = np.where(np.diff(first_word) > 0, self._end[first_word[1:] - 1], starts)
        bounds = zip(text.passages, starts.tolist(), ends.tolist(), strict=True)
        joined = "".join([passage.document.text[start:end] for passage, start, end in bounds])
        self._bytes = np.frombuffer(joined.encode() + b" ", np.uint8)
        first_byte = np.flatnonzero(self._bytes >> 6 != 0b10).astype(np.int32)
        shift = np.append(
            np.repeat(offsets_of(ends - starts)[:-1] - starts, np.diff(first_word)), 0
        )
        self._first, self._last = first_byte[self._start + shift], first_byte[self._end + shift]

    def of(self, start: np.ndarray, end: np.ndarray) -> dict[str, Any]:
        """The `start`, `end` and `text` of these spans of words."""
        first, last = np.where(start < end, [start, end - 1], -1)
        offsets, places = ranges(self._first[first], self._last[last])
        buffers = map(pa.py_buffer, (offsets, self._bytes.take(places)))
        strings = pa.StringArray.from_buffers(len(start), *buffers)
        return {"start": self._start[first], "end": self._end[last], "text": strings}


def _lists(first: np.ndarray, kind: pa.StructType, columns: dict[str, Any]) -> pa.ListArray:
    return pa.ListArray.from_arrays(first.astype(np.int32), _structs(kind, columns))


def _structs(kind: pa.StructType, columns: dict[str, Any]) -> pa.StructArray:
    """A field with no column is null."""
    length = len(next(iter(columns.values())))
    arrays = [
        pa.array(columns[f.name], f.type) if f.name in columns else pa.nulls(length, f.type)
        for f in kind
    ]
    return pa.StructArray.from_arrays(arrays, fields=list(kind))
