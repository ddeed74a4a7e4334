"""Which strings are English words, and which of them take a capital.

`english.txt` has a word a line. `rivals` is seldom capitalised inside a sentence, `Army` often,
and `OSLO` always. A hyphenated word is listed if it is commoner than the same word written solid.
`training/recipes/english_words.py` builds the list.
"""

from functools import cache
from importlib.resources import files


@cache
def _entries() -> frozenset[str]:
    return frozenset(files(__package__).joinpath("english.txt").read_text("utf-8").split())


def is_seldom_capitalised(word: str) -> bool:
    return word.lower() in _entries()


def is_common_word(word: str) -> bool:
    return is_seldom_capitalised(word) or word.capitalize() in _entries()


def is_word_or_name(word: str) -> bool:
    return is_common_word(word) or word.upper() in _entries()
