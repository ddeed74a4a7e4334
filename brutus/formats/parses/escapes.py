"""How treebanks spell words that would break their brackets."""

import re

NO_WORD = "[WORD]"  # what skeletons have in place of each word

_NAMES = {"(": "-LRB-", ")": "-RRB-", "{": "-LCB-", "}": "-RCB-"}
_BRACKETS = {name: bracket for bracket, name in _NAMES.items()} | {
    "-LSB-": "[",
    "-RSB-": "]",
    "-LAB-": "<",
    "-RAB-": ">",
}
_ESCAPE = re.compile(r"-[LR][RCSA]B-|\\([/*])")
_TABLE = str.maketrans(_NAMES | {" ": "\N{NO-BREAK SPACE}"})


def unescape_word(word: str) -> str:
    """`(` for `-LRB-`, `1/2` for `1\\/2`, and no word for `[WORD]`."""
    if word == NO_WORD:
        return ""
    return _ESCAPE.sub(lambda found: found[1] or _BRACKETS[found[0]], word)


def escape_word(word: str) -> str:
    return word.translate(_TABLE) or NO_WORD
