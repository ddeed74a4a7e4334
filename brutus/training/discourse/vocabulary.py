"""The words that are no names: those that running text often has in lower case."""

import json
import lzma
import re
from collections import Counter
from pathlib import Path

_TEXTS = ("wikinews", "wikipedia-2018", "oanc", "congress-press")
_LEAST_COUNT = 8
_LEAST_SHARE = 0.04  # of all its uses: "motors" is common, and "bush" is not


def count_common_words(data: Path) -> list[str]:
    counts: Counter[str] = Counter()
    for name in _TEXTS:
        with lzma.open(data / "text" / f"{name}.jsonl.xz") as lines:
            for line in lines:
                # Not the parts of an address or a hyphenated name.
                counts.update(re.findall(r"(?<= )[A-Za-z]+(?=[ ,])", json.loads(line)["text"]))
    return sorted(
        word
        for word, count in counts.items()
        if word.islower() and count >= max(_LEAST_COUNT, _LEAST_SHARE * counts[word.capitalize()])
    )
