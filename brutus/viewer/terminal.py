"""Records as text to read on a terminal."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import BinaryIO

from brutus.formats.output.segments import Record
from brutus.model.role_words import role_word
from brutus.text.markup import readable
from brutus.viewer.captions import doubt, kept_field, new_names, predicate_notes, role_family
from brutus.viewer.glosses import Glosses, gloss

_ANSI = {
    "v": "1;31",
    "arg0": "34",
    "arg1": "32",
    "arg2": "35",
    "other": "36",
    "modifier": "33",
    "strong": "1",
    "faint": "2",
}
_NOTICES = {"fragments": "parsed in pieces", "foreign": "not English"}
# Line breaks, and the characters with which a document could steer the terminal.
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def format_record(record: Record, colour: bool = False, glosses: Glosses | None = None) -> str:
    """The sentence, then each predicate with a line per argument."""
    lines = [_paint(_printable(readable(record["text"])), "strong", colour)]
    if notice := _NOTICES.get(record["status"]):
        lines.append("  " + _paint(f"({notice})", "faint", colour))
    for proposition in record["propositions"]:
        roleset = label = proposition["roleset"]
        if proposition["kind"] in ("noun", "adjective"):
            label += f" [{proposition['kind']} {proposition['lemma']}]"
        line = "  " + _paint(_printable(label), "v", colour)
        if notes := predicate_notes(record, proposition):
            line += f" ({_printable(notes)})"
        lines.append(line + _aside(gloss(glosses, roleset, "V"), colour))
        for argument in proposition["arguments"]:
            role, text = argument["role"], readable(argument["text"])
            if names := new_names(argument):
                text += f" = {names}"
            line = f"    {_role_label(roleset, role, colour)} {_printable(text)}"
            for aside in (doubt(argument), glosses and gloss(glosses, roleset, role)):
                if aside:
                    line += _aside(aside, colour)
            lines.append(line)
    return "\n".join(lines)


def write_text(
    records: Iterable[Record], stream: BinaryIO, colour: bool, glosses: Glosses | None
) -> None:
    for number, record in enumerate(records):
        before = "\n" * (number > 0)
        unnamed = (record["doc_id"] or "").startswith("-#")  # text from standard input
        if record["sentence"] == 0 and not unnamed:
            parts = [record["doc_id"], record["date"], kept_field(record["meta"], "title")]
            before += (
                _paint(f"# {_printable(' · '.join(filter(None, parts)))}", "faint", colour) + "\n"
            )
        stream.write(f"{before}{format_record(record, colour, glosses)}\n".encode())


@lru_cache(1 << 16)
def _role_label(roleset: str, role: str, colour: bool) -> str:
    label = role_word(roleset, role) + f" ({role})" * ("ARGM" not in role)
    return _paint(f"{label:<16}", role_family(role), colour)


def _aside(text: str, colour: bool) -> str:
    return text and " " + _paint(f"· {_printable(text)}", "faint", colour)


def _printable(text: str) -> str:
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)


def _paint(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{_ANSI[style]}m{text}\x1b[0m" if colour else text
