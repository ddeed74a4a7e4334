"""The encoder and the role tagger: two ONNX graphs, each run on one thread."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
import pyarrow as pa

from brutus.core.arrays import Floats, Ints
from brutus.core.errors import ModelError
from brutus.core.propositions import VERB
from brutus.core.strings import Strings
from brutus.parser.folder import ENCODER, ROLES, TOKENIZER
from brutus.parser.inputs import PieceReader

_VECTORS = ("supertags", "senses", "bracket_starts", "bracket_ends", "dependents")
_OTHERS = ("tags", "spans", "arcs", "governors", "role_vectors")
_PREDICATES = ("verbs", "nouns", "adjectives")  # in the order of `KINDS`
_WORDS_AT_ONCE = 384  # each run reads all the weights, and more words would overflow the cache


class Network:
    def __init__(self, folder: Path, nonverbal: bool, entities: bool) -> None:
        self._vectors = (*_VECTORS, "entity_tags") if entities else _VECTORS
        self._predicate_heads = _PREDICATES if nonverbal else _PREDICATES[:1]
        self._reader = PieceReader(folder / TOKENIZER)
        self._encoder, self._tagger = _session(folder / ENCODER), _session(folder / ROLES)
        first = self._encoder.get_inputs()[0]
        self._reads_pieces = first.name == "rows"
        # Dynamic quantization would make a sentence's scores depend on its batch.
        self._words_at_once = 0 if first.shape[0] == 1 else _WORDS_AT_ONCE

    def run(
        self, words: Strings, first_word: Ints, given: Ints, only_verbs: bool
    ) -> tuple[dict[str, np.ndarray], Ints, Floats, Ints]:
        """Each head's output with a row per word, then three of the arrays of `Scores`.

        `tags` and `kinds` are the likeliest. The columns of `spans` and `arcs` count in the word's
        sentence. `governors` has a row for each sentence's root after those of the words.
        """
        spellings = self._reader.spellings([words.values])[0]
        flat: dict[str, np.ndarray] = {x: np.empty(len(words), np.int32) for x in ("tags", "kinds")}
        outputs = (*self._vectors, *_OTHERS, *self._predicate_heads)
        first_row, role_tags, rows = np.full(len(words), -1, np.int32), [], 0
        for sentences, length in self._groups(np.diff(first_word)):
            at = first_word[sentences, None] + np.arange(length)
            if self._reads_pieces:
                inputs = {"rows": self._reader.rows([words.at(row).tolist() for row in at])}
            else:
                inputs = {"spellings": spellings[words.codes[at]]}
            own = dict(zip(outputs, _run(self._encoder, outputs, inputs), strict=True))
            for name in {*self._vectors, "spans", "arcs", "governors"}.difference(flat):
                shape = len(words) + len(first_word) * (name == "governors"), own[name].shape[2]
                flat[name] = _pooled(*shape)  # the longest sentences come first
            for name in (*self._vectors, "spans", "arcs"):
                flat[name][at, : own[name].shape[2]] = own[name]
            flat["governors"][np.column_stack([len(words) + sentences, at])] = own["governors"]
            flat["tags"][at] = own["tags"].argmax(2)

            log_odds = np.array([own[name] for name in self._predicate_heads])
            flat["kinds"][at] = kinds = log_odds.argmax(0)
            found = (log_odds.max(0) > 0) & ((kinds == VERB) | (not only_verbs))
            chosen = np.flatnonzero(np.where(given[at] < 0, found, given[at]))
            if len(chosen):
                asked: dict[str, np.ndarray] = {
                    "role_vectors": own["role_vectors"],
                    "verbs": chosen,
                }
                [tags] = _run(self._tagger, ["role_tags"], asked)
                role_tags.append(tags.reshape(-1, tags.shape[2]))
                first_row[at.ravel()[chosen]] = rows + np.arange(len(chosen)) * length
                rows += len(chosen) * length
        predicates = np.flatnonzero(first_row >= 0).astype(np.int32)
        role_tags = role_tags or [np.empty((0, 1), np.float32)]
        tags = np.concatenate(role_tags, out=_pooled(rows, role_tags[0].shape[1]))
        return flat, predicates, tags, first_row[predicates]

    def _groups(self, lengths: Ints) -> Iterator[tuple[np.ndarray, int]]:
        """Sentences of one length, which run together with no padding."""
        for length in np.unique(lengths)[::-1].tolist():
            sentences = np.flatnonzero(lengths == length)
            count = max(1, self._words_at_once // length)
            for first in range(0, len(sentences), count):
                yield sentences[first : first + count], length


def _pooled(rows: int, columns: int) -> Floats:
    """Arrow's pool keeps a batch's memory for the next. NumPy would get new pages each time."""
    return np.frombuffer(pa.allocate_buffer(4 * rows * columns), np.float32).reshape(rows, columns)


def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every length of sentence
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


def _run(
    session: onnxruntime.InferenceSession, outputs: Sequence[str], inputs: dict[str, np.ndarray]
) -> list[Floats]:
    try:
        return session.run(outputs, inputs)
    except Exception as error:  # they have no common base, and no text can cause one
        raise ModelError(f"ONNX Runtime failed, perhaps for lack of memory: {error}") from error
