"""An ONNX graph that runs on one thread, over sentences of one length."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import onnxruntime

from brutus.core.arrays import Floats

_WORDS_AT_ONCE = 256  # more would not fit the processor's cache


class Graph:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every length of sentence
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        self._outputs = [output.name for output in self._session.get_outputs()]
        first = self._session.get_inputs()[0]
        self.first_input: str = first.name
        # A graph whose int8 scales follow its input takes one sentence, or others would move them.
        self._words_at_once = 0 if first.shape[0] == 1 else _WORDS_AT_ONCE

    def groups(self, lengths: Iterable[int]) -> Iterator[list[int]]:
        """The places of sentences that can run together, with no padding."""
        by_length = defaultdict(list)
        for place, length in enumerate(lengths):
            by_length[length].append(place)
        for length, places in by_length.items():
            count = max(1, self._words_at_once // length)
            yield from (places[first : first + count] for first in range(0, len(places), count))

    def run(self, **inputs: np.ndarray) -> dict[str, Floats]:
        return dict(zip(self._outputs, self._session.run(self._outputs, inputs), strict=True))
