"""One spelling for characters that typesetters vary."""

import unicodedata

import regex

_STRAIGHT = str.maketrans(
    dict.fromkeys("‘’‚‛`´ʼ′‹›", "'") | dict.fromkeys("“”„‟«»", '"') | dict.fromkeys("‐‑", "-")
)
_INVISIBLE = regex.compile(r"[\s\p{Cf}\p{Cc}]")
_MARKS = {"''": '"', "—": "--", "―": "--", "---": "--", "–": "-", "−": "-"}


def straighten(text: str) -> str:
    """The text with straight quotes and plain hyphens, each character in its place."""
    return text.translate(_STRAIGHT)


def plain(word: str) -> str:
    """The word as the parser sees it, so that typography cannot change a label."""
    if word.isascii() and word.isalnum():
        return word
    visible = unicodedata.normalize("NFKC", _INVISIBLE.sub("", word).translate(_STRAIGHT))
    return _MARKS.get(visible, visible) or word
