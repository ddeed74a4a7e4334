"""Records as text to read on a terminal."""

import re
from collections.abc import Iterable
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

    def line(label: str, role: str, roleset: str, text: str, *asides: str) -> str:
        cells = [_paint(label, role_family(role), colour), _styled(text, None, colour)]
        asides += (gloss(glosses, roleset, role),)
        cells += [_styled(f"· {aside}", "faint", colour) for aside in asides if aside]
        return " ".join(filter(None, cells))

    lines = [_styled(readable(record["text"]), "strong", colour)]
    if notice := _NOTICES.get(record["status"]):
        lines.append("  " + _paint(f"({notice})", "faint", colour))
    for proposition in record["propositions"]:
        roleset, notes = proposition["roleset"], predicate_notes(record, proposition)
        label = roleset
        if proposition["kind"] in ("noun", "adjective"):
            label += f" [{proposition['kind']} {proposition['lemma']}]"
        lines.append("  " + line(_styled(label, None, False), "V", roleset, notes and f"({notes})"))
        for argument in proposition["arguments"]:
            role, names = argument["role"], new_names(argument)
            label = role_word(roleset, role) + f" ({role})" * ("ARGM" not in role)
            text = readable(argument["text"]) + (names and f" = {names}")
            lines.append("    " + line(f"{label:<16}", role, roleset, text, doubt(argument)))
    return "\n".join(lines)


def write_text(
    records: Iterable[Record], stream: BinaryIO, colour: bool, glosses: Glosses | None
) -> None:
    for number, record in enumerate(records):
        before = "\n" * (number > 0)
        unnamed = (record["doc_id"] or "").startswith("-#")  # text from standard input
        if record["sentence"] == 0 and not unnamed:
            parts = [record["doc_id"], record["date"], kept_field(record["meta"], "title")]
            before += _styled(f"# {' · '.join(filter(None, parts))}", "faint", colour) + "\n"
        stream.write(f"{before}{format_record(record, colour, glosses)}\n".encode())


def _styled(text: str, style: str | None, colour: bool) -> str:
    printable = _UNPRINTABLE.sub(" ", text)
    return _paint(printable, style, colour) if style else printable


def _paint(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{_ANSI[style]}m{text}\x1b[0m" if colour else text
