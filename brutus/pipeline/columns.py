"""Arrow records from labels, a column at a time."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from brutus.core.arrays import Ints, offsets_of
from brutus.core.records import ARGUMENT, PROPOSITION, RECORD, TOKEN
from brutus.labeling.labels import Labels
from brutus.pipeline.parsing import Piece
from brutus.pipeline.passages import Passage


def build_records(
    passages: Sequence[Passage], pieces: Sequence[Sequence[Piece]], labels: Labels
) -> pa.RecordBatch:
    """A record per passage. `labels` are of all the pieces, and count tokens within each."""
    first_word = offsets_of(len(passage.spans) for passage in passages)
    offsets = chain.from_iterable(chain.from_iterable(passage.spans for passage in passages))
    starts, ends = np.fromiter(offsets, np.int32).reshape(-1, 2).T
    tokens = {
        "text": [word for passage in passages for word in passage.sentence.words],
        "lemma": labels.lemmas,
        "tag": labels.tags,
        "start": starts,
        "end": ends,
    }

    first_verb = labels.first_verb[offsets_of(map(len, pieces))]
    piece_starts = np.fromiter((piece.first_word for some in pieces for piece in some), np.int32)
    verb_shift = _spread(piece_starts, labels.first_verb)
    argument_shift = _spread(verb_shift, labels.first_argument)
    owner = _spread(_spread(np.arange(len(passages)), first_verb), labels.first_argument)
    token_start, token_end = labels.token_start + argument_shift, labels.token_end + argument_shift
    start, end = starts[first_word[owner] + token_start], ends[first_word[owner] + token_end - 1]
    texts = [passage.document.text for passage in passages]
    heads = labels.heads + _spread(argument_shift, labels.first_head)
    arguments = {
        "role": labels.role,
        "token_start": token_start,
        "token_end": token_end,
        "start": start,
        "end": end,
        "text": [
            texts[number][left:right]
            for number, left, right in zip(
                owner.tolist(), start.tolist(), end.tolist(), strict=True
            )
        ],
        "heads": _lists(labels.first_head, pa.array(heads, pa.int32())),
        "preposition": labels.preposition,
        "antecedent": pa.array(labels.antecedent, pa.int32(), mask=labels.antecedent < 0),
        "confidence": labels.confidence,
    }
    propositions = {
        "token": labels.token + verb_shift,
        "lemma": labels.lemma,
        "roleset": labels.roleset,
        "kind": ["verb"] * len(labels.roleset),
        "voice": labels.voice,
        "negated": labels.negated,
        "modal": labels.modal,
        "parent": pa.array(labels.parent + verb_shift, pa.int32(), mask=labels.parent < 0),
        "arguments": _lists(labels.first_argument, _structs(ARGUMENT, arguments)),
    }

    documents = [passage.document for passage in passages]
    spans = [passage.span for passage in passages]
    records = {
        "source": [document.source for document in documents],
        "doc_index": [document.index for document in documents],
        "doc_id": [document.id for document in documents],
        "doc_hash": [passage.hash for passage in passages],
        "date": [document.date for document in documents],
        "meta": [list(document.meta.items()) for document in documents],
        "section": [passage.section for passage in passages],
        "sentence": [passage.number for passage in passages],
        "start": [left for left, _ in spans],
        "end": [right for _, right in spans],
        "text": [text[left:right] for text, (left, right) in zip(texts, spans, strict=True)],
        "status": [
            "fragments" if len(some) > 1 or some[0].sentence.fragments else "parsed"
            for some in pieces
        ],
        "tokens": _lists(first_word, _structs(TOKEN, tokens)),
        "propositions": _lists(first_verb, _structs(PROPOSITION, propositions)),
    }
    return pa.RecordBatch.from_struct_array(_structs(pa.struct(RECORD), records))


def _spread(values: np.ndarray, first: Ints) -> np.ndarray:
    """Each value once for every member of its run."""
    return np.repeat(values, np.diff(first))


def _lists(first: Ints, values: pa.Array) -> pa.ListArray:
    return pa.ListArray.from_arrays(pa.array(first, pa.int32()), values)


def _structs(kind: pa.StructType, columns: dict[str, Any]) -> pa.StructArray:
    """A field with no column is null."""
    length = len(next(iter(columns.values())))
    arrays = [pa.array(columns.get(f.name, [None] * length), f.type) for f in kind]
    return pa.StructArray.from_arrays(arrays, fields=list(kind))
