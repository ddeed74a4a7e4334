"""Characters that were decoded with the wrong encoding, and those that a reader cannot see."""

import re
from collections import defaultdict
from collections.abc import Iterator

from brutus.text.edits import Edit


def _as_windows(data: bytes) -> str:
    """Windows-1252 as browsers read it: its five unused bytes stand for control characters."""
    return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in data)


def _misreadings() -> dict[str, str]:
    """What letters and punctuation look like when UTF-8 is read as an older encoding."""
    marks = [*map(chr, range(0x2000, 0x2040)), *"€™−\ufeffﬁﬂ"]
    letters = [*map(chr, range(0x80, 0x180)), *map(chr, range(0x400, 0x460))]
    table = {chr(byte): _as_windows(bytes([byte])) for byte in range(0x80, 0xA0)}
    del table["\x85"]  # an ellipsis in Windows-1252, but also a line end
    for character in marks + letters:
        data = character.encode()
        table[_as_windows(data)] = table[data.decode("latin-1")] = character
    # Other letters would look like real text in these.
    table |= {each.encode().decode("mac_roman"): each for each in marks + letters[:0x80]}
    table |= {mark.encode().decode("cp437"): mark for mark in marks}
    table |= dict.fromkeys(("â€", "â€\ufffd", "â€?"), "”")  # its last byte is often lost
    return {misread: meant for misread, meant in table.items() if misread != meant}


def _pattern(strings: list[str]) -> re.Pattern[str]:
    """Any of the strings, longest first. The opening class lets the search skip ahead."""
    endings = defaultdict(list)
    for string in sorted(strings, key=len, reverse=True):
        endings[string[:-1]].append(string[-1])
    openings = "".join(sorted({string[0] for string in strings}))
    choices = (
        f"(?<={stem[0]}){stem[1:]}[{''.join(last)}]" if stem else f"(?<=[{''.join(last)}])"
        for stem, last in endings.items()
    )
    return re.compile(f"[{openings}](?:{'|'.join(choices)})")


_MEANT = _misreadings()
_MISREAD = _pattern(list(_MEANT))
# A joiner stays inside an emoji, and a soft hyphen at a line's end, where it shows.
_INVISIBLE = re.compile(
    r"[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
    r"(?<![\u2600-\U0010ffff]\u200d)(?!(?<=\xad)[ \t]*+[\r\n])"
)
_LOST_APOSTROPHE = re.compile(
    r"[?\ufffdâ](?:(?<=n.)[?\ufffd]{0,2}(?=t\b(?!=))"
    r"|(?<=[A-Za-z].)[?\ufffd]{0,2}(?=(?:s|ll|re|ve)[ ,.])(?<!â)|(?<=[a-z]{2}â)(?=s ))"
)


def misdecoded_characters(text: str) -> Iterator[Edit]:
    if not text.isascii():
        yield from ((*found.span(), _MEANT[found[0]]) for found in _MISREAD.finditer(text))


def invisible_characters(text: str) -> Iterator[Edit]:
    if not text.replace("\n", " ").isprintable():  # far quicker than the search
        yield from ((*found.span(), "") for found in _INVISIBLE.finditer(text))


def lost_apostrophes(text: str) -> Iterator[Edit]:
    """An encoding with no curly apostrophe leaves "didn?t", "didn???t" or "didnât"."""
    if "?" in text or "\ufffd" in text or "â" in text:
        yield from ((*found.span(), "'") for found in _LOST_APOSTROPHE.finditer(text))
