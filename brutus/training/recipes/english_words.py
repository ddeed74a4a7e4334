"""Builds `text/english.txt`, the word list that splitting consults, from raw prose.

python -m brutus.training.recipes.english_words $DATA/text/*.jsonl.xz > brutus/text/english.txt
"""

import json
import lzma
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator

# Not before a full stop, which leaves out abbreviations, nor at the start of a sentence.
_WORD = re.compile(r"(?<=[\w,] )[A-Za-z]++(?:-[a-z]++)?(?=[ ,'’])")
_FEWEST = 4
_FEWEST_FOR_A_NAME = 12
_SELDOM = 0.06  # the share of capitalised uses under which a capital marks a sentence's start


def entries(texts: Iterable[str]) -> Iterator[str]:
    """Words in the notation that `text/lexicon.py` describes."""
    counts: Counter[str] = Counter()
    for text in texts:
        counts.update(_WORD.findall(text))
    for word in sorted({word.lower() for word in counts}):
        small, capitalised = counts[word], counts[word.capitalize()]
        if "-" in word:
            if small >= _FEWEST and small > counts[word.replace("-", "")] >= _FEWEST:
                yield word
        elif small >= _FEWEST and small >= 0.02 * capitalised:
            yield word if capitalised < _SELDOM * (small + capitalised) else word.capitalize()
        elif capitalised >= _FEWEST_FOR_A_NAME:
            yield word.upper()


def _texts(paths: Iterable[str]) -> Iterator[str]:
    for path in paths:
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            yield from (json.loads(line)["text"] for line in lines)


if __name__ == "__main__":
    print("\n".join(entries(_texts(sys.argv[1:]))))
