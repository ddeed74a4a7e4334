"""Whether a document is in English."""

import re

from brutus.text import lexicon
from brutus.text.markup import readable
from brutus.text.wordlists import ENGLISH_MARKERS, FOREIGN_MARKERS

_GLANCE = 240  # characters, at each of two places
_SAMPLE = 4000  # characters, at each of three places
_ADDRESS = re.compile(r"://|www\.|@|#")
_WORD = re.compile(r"[^\W\d_]+")
_LATIN = re.compile(r"[A-Za-zÀ-ɏḀ-ỿ]")
_VOWEL = re.compile(r"[aeiouy]|[^a-z]")
_FEWEST_FOREIGN = 3  # different words


def is_foreign(text: str) -> bool:
    """Whether most of the text is in another language. Names, figures and tables are in none."""
    third = len(text) // 3
    glance = f"{text[third : third + _GLANCE]} {text[2 * third : 2 * third + _GLANCE]}".split()
    if 10 * sum(map(ENGLISH_MARKERS.__contains__, glance)) > len(glance) > 30:
        return False
    if third > _SAMPLE:
        text = " ".join(text[start : start + _SAMPLE] for start in (0, third, 2 * third))
    prose = [chunk for chunk in readable(text).split() if not _ADDRESS.search(chunk)]
    words = _WORD.findall(" ".join(prose))
    letters = "".join(words)
    if len(letters) > max(2 * len(_LATIN.findall(letters)), _FEWEST_FOREIGN):
        return True
    if 4 * sum(chunk[0].isdigit() for chunk in prose) > len(prose):
        return False  # a table, whose headings are abbreviations
    if letters.isupper():  # names cannot be told from other words, so they must not decide
        words = [word.lower() for word in words]
        return _outweighs(words) and len(FOREIGN_MARKERS.intersection(words)) >= _FEWEST_FOREIGN
    return _outweighs(words)


def _outweighs(words: list[str]) -> bool:
    """Whether foreign words outnumber English ones. A capitalised one may be a name."""
    english, foreign = 0.0, []
    for word in words:
        small = word.lower()
        if small in ENGLISH_MARKERS:
            english += 2
        elif word in FOREIGN_MARKERS:
            foreign.append(word)
        elif len(word) > 3 and lexicon.is_common_word(small):
            english += 1 if word == small else 0.5
        elif (
            word == small
            and len(word) > 2
            and _VOWEL.search(word)
            and not lexicon.is_word_or_name(word)
        ):
            foreign.append(word)
    return len(foreign) > english and len(set(foreign)) >= _FEWEST_FOREIGN
