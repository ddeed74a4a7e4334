"""Records as text to read on a terminal."""

import re
from collections.abc import Iterable
from typing import BinaryIO

from brutus.formats.output.segments import Record
from brutus.viewer.captions import document_caption, role_family, verb_notes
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
# Line breaks, and the characters with which a document could steer the terminal.
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def format_record(record: Record, colour: bool = False, glosses: Glosses | None = None) -> str:
    """The sentence, then each verb with a line per argument."""
    lines = [_styled(record["text"], "strong", colour)]
    for verb in record["propositions"]:
        roleset, notes = verb["roleset"], verb_notes(record, verb)
        rows = [("  ", roleset, "V", notes and f"({notes})")]
        rows += [("    ", f"{a['role']:<10}", a["role"], a["text"]) for a in verb["arguments"]]
        for indent, label, role, text in rows:
            meaning = gloss(glosses, roleset, role)
            cells = [
                _paint(label, role_family(role), colour),
                _styled(text, None, colour),
                meaning and _styled(f"· {meaning}", "faint", colour),
            ]
            lines.append(indent + " ".join(filter(None, cells)))
    return "\n".join(lines)


def write_text(
    records: Iterable[Record], stream: BinaryIO, colour: bool, glosses: Glosses | None
) -> None:
    for number, record in enumerate(records):
        heading = _styled(f"# {document_caption(record)}", "faint", colour) + "\n"
        unnamed = (record["doc_id"] or "").startswith("-#")  # text from standard input
        before = "\n" * (number > 0) + heading * (record["sentence"] == 0 and not unnamed)
        stream.write(f"{before}{format_record(record, colour, glosses)}\n".encode())


def _styled(text: str, style: str | None, colour: bool) -> str:
    printable = _UNPRINTABLE.sub(" ", text)
    return _paint(printable, style, colour) if style else printable


def _paint(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{_ANSI[style]}m{text}\x1b[0m" if colour else text
