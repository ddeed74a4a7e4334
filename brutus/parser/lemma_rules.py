"""Lemmas as edits of a word's ending, which the encoder can choose among."""

from functools import lru_cache
from os.path import commonprefix


def lemma_rule(word: str, lemma: str) -> str:
    """`lower|ies|y` for "Cities" and "city": the case, the ending to cut, the ending to add."""
    case = "lower" if lemma == lemma.lower() else "keep"
    word, lemma = word.lower().replace("’", "'"), lemma.lower()
    stem = len(commonprefix([word, lemma]))  # noqa: RUF071
    return f"{case}|{word[stem:]}|{lemma[stem:]}"


@lru_cache(maxsize=1 << 16)
def apply_rule(rule: str, word: str) -> str | None:
    """The lemma, or None if the word lacks the rule's ending."""
    case, cut, add = rule.split("|", 2)
    if not word.lower().replace("’", "'").endswith(cut):
        return None
    stem = word[: len(word) - len(cut)]
    return ((stem.lower() if case == "lower" else stem) + add) or None
