"""Gigaword and TREC SGML: many `DOC` elements, no root, and bare ampersands."""

import html
import html.entities
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from functools import partial
from typing import NamedTuple

from brutus.core.documents import Document
from brutus.core.settings.reading import MAX_NESTING, ReadSettings
from brutus.formats.documents import fields
from brutus.formats.documents.entries import (
    TOO_DEEP,
    BadEntryError,
    Cut,
    Pending,
    RawEntry,
    Scanner,
    cut_entries,
    filled,
)
from brutus.text.dates import article_date

_MARKUP = re.compile(
    r"<!\[CDATA\[(?P<verbatim>.*?)(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<[!?][^<>]*+>"
    r"|<(?P<slash>/?)(?P<name>[A-Za-z][\w:.-]*+)(?P<attributes>(?:[\s/][^<>]*+)?)>",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++))""")
_ENTITY = re.compile(r"&(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]\w{1,30});")
_TREC_ENTITIES = {"hyph": "-", "blank": " "}
_BLANK_LINES = re.compile(r"\n\s*\n")
_BREAKS = {"p": "\n\n", "br": "\n"}
_TEXTS = fields.HEADLINE_FIELDS | {"dateline", "text", "lp", "leadpara"}
_DATE_ELEMENTS = ("date", "pubdate", "date1", "date_time")
_DATES_IN_IDS = (
    (re.compile(r"(?<!\d)(?:19|20)\d{6}(?!\d)"), "%Y%m%d"),
    (re.compile(r"(?:(?<=^AP)|(?<=^FR)|(?<=^WSJ))\d{6}(?=-)"), "%y%m%d"),
    (re.compile(r"(?<=^LA)\d{6}(?=-)"), "%m%d%y"),
)
_SHORT_DATE = [(re.compile(r"^[89]\d{5}$"), "%y%m%d")]  # as the Financial Times has it


class _Element(NamedTuple):
    name: str
    start: int  # in the pieces of text between tags
    end: int


class Parsed(NamedTuple):
    pieces: list[str]  # the text between tags, and by turns what each tag stands for
    elements: list[_Element]  # the closed ones from left to right, less the outermost
    attributes: dict[str, str]  # of the outermost

    def content(self, element: _Element) -> str:
        return _BLANK_LINES.sub("\n\n", "".join(self.pieces[element.start : element.end])).strip()


class _Documents(Scanner):
    def see(self, mark: str) -> Cut:
        return Cut.AFTER if mark[1] == "/" else Cut.BEFORE


def find_sgml(chunks: Iterable[str], source: str, settings: ReadSettings) -> Iterator[Pending]:
    for raw in cut_sgml(chunks, "DOC"):
        yield Pending(raw.line, raw.size, partial(_decode, raw, source, settings))


def cut_sgml(chunks: Iterable[str], tag: str) -> Iterator[RawEntry]:
    """Each element of this name, and any text between them."""
    marks = re.compile(rf"<(?:{tag}[\s>]|/{tag}\s{{0,9}}>)", re.IGNORECASE)
    for raw in filled(cut_entries(chunks, _Documents(marks))):
        if not raw.text or _opens(raw.text, tag) or _MARKUP.sub("", raw.text).strip():
            yield raw


def _opens(markup: str, tag: str) -> bool:
    return bool(re.match(rf"(?i)<{tag}[\s>]", markup))


def _decode(raw: RawEntry, source: str, settings: ReadSettings, index: int) -> Document:
    parsed = parse_sgml(raw.whole(), "DOC")
    elements, attributes, content = parsed.elements, parsed.attributes, parsed.content
    asked = [settings.id_field or "", settings.date_field or "", *settings.keep]
    wanted = {"docno", "docid", *_DATE_ELEMENTS, *map(fields.fold, asked)}
    first = {element.name: element for element in reversed(elements)}
    row = {
        name: " ".join(content(first[name]).split()) if name in wanted else ""
        for name in reversed(first)
    } | attributes
    row["id"] = row.get("id") or row.get("docno") or row.get("docid", "")
    row["date"] = _date_in(row["id"], _DATES_IN_IDS) or _stated_date(row) or row.get("date", "")
    texts = _outermost(elements, _text_names(first, row, settings))
    parts = fields.joined((element.name, content(element)) for element in texts)
    about = fields.about(row, source, index, settings)
    return fields.checked(Document(source, index, line=raw.line, **parts, **about))


def parse_sgml(markup: str, root: str) -> Parsed:
    if not _opens(markup, root):
        raise BadEntryError(f"this text is outside any <{root}> element; restore its <{root}> tag")
    pieces: list[str] = []
    opened: list[tuple[str, int]] = []
    elements: list[_Element] = []
    attributes: dict[str, str] = {}
    position = 0
    for tag in _MARKUP.finditer(markup):
        name = (tag["name"] or "").lower()
        pieces.append(_unescape(markup[position : tag.start()]))
        pieces.append(_BREAKS.get(name) or tag["verbatim"] or "")
        position = tag.end()
        if not name or name in _BREAKS or tag["attributes"].endswith("/"):
            continue
        if not tag["slash"]:
            if name == root.lower():
                found = _ATTRIBUTE.findall(tag["attributes"])
                attributes = {key.lower(): _unescape("".join(value)) for key, *value in found}
            opened.append((name, len(pieces)))
            if len(opened) > MAX_NESTING:
                raise BadEntryError(TOO_DEEP)
        elif name in dict(opened):  # SGML lets an end tag close the elements inside it too
            while not elements or elements[-1][::2] != (name, len(pieces)):
                elements.append(_Element(*opened.pop(), len(pieces)))
    elements.sort(key=lambda element: element.start)
    if not elements or elements[0].name != root.lower():
        raise BadEntryError(f"this <{root}> has no </{root}>; the file is truncated or damaged")
    return Parsed(pieces, elements[1:], attributes)


def _text_names(
    present: Mapping[str, object], row: Mapping[str, str], settings: ReadSettings
) -> frozenset[str]:
    if settings.text_field:
        names = frozenset(map(fields.fold, settings.text_field))
    else:
        names = _TEXTS if "text" in present else _TEXTS | {"body"}
    if names.isdisjoint(present):  # any one will do: many stories have no headline or dateline
        name = (settings.text_field or ["TEXT"])[0]
        raise BadEntryError(fields.describe_missing(name, "--text-field", row))
    return names


def _outermost(elements: Iterable[_Element], names: frozenset[str]) -> Iterator[_Element]:
    end = 0
    for element in elements:
        if element.name in names and element.start >= end:
            end = element.end
            yield element


def _unescape(text: str) -> str:
    """Only entities with their semicolon, since `html.unescape` alone would alter "R&notes"."""

    def character(entity: re.Match[str]) -> str:
        if entity[1][0] == "#":
            return html.unescape(entity[0])
        return _TREC_ENTITIES.get(entity[1]) or html.entities.html5.get(entity[0][1:], entity[0])

    return _ENTITY.sub(character, text) if "&" in text else text


def _stated_date(row: Mapping[str, str]) -> str | None:
    for written in filter(None, map(row.get, _DATE_ELEMENTS)):
        if day := article_date(written):
            return day.isoformat()
        if short := _date_in(written, _SHORT_DATE):
            return short
    return None


def _date_in(text: str, layouts: Iterable[tuple[re.Pattern[str], str]]) -> str | None:
    for pattern, layout in layouts:
        if digits := pattern.search(text):
            try:
                return datetime.strptime(digits[0], layout).date().isoformat()
            except ValueError:
                continue
    return None
