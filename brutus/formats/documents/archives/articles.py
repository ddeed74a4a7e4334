"""An article's fields as a document, whichever layout they came from."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from brutus.core.documents import Document
from brutus.core.settings.reading import ReadSettings
from brutus.formats.documents import fields
from brutus.formats.documents.entries import BadEntryError, Pending, RawEntry

# `body` is a list of paragraphs. The rest are strings or None: `id`, `date`, `headline`, `source`,
# `byline`, `section`, and the layout's other fields under their own names in lower case.
Article = dict[str, Any]

_YEAR = r"(?:19|20)\d\d\b"
_COPYRIGHT_LINES = (
    rf"\(?(?:©|(?i:copyright|\(c\))[\s,:]*+(?:©|(?i:\(c\)|copyright)|{_YEAR}))",
    rf"\(?(?i:copyright|\(c\))[\s,:]*+[A-Z].*(?:{_YEAR}\W*\Z|(?i:reserved\W*\Z|rights reserved))",
    rf"(?:[A-Z][\w.,/&-]*+\s){{1,5}}(?:©|\(c\))[^.]{{0,40}}{_YEAR}\W*\Z",
    r"(?i:\(?all rights reserved(?:\W*\Z|\.\s))",
    r"(?i:no part of this \w+ may be reproduced|this material may not be published)",
)
COPYRIGHT = re.compile(rf"(?=.{{1,300}}\Z)(?:{'|'.join(_COPYRIGHT_LINES)})", re.DOTALL)
_CLOSING_COPYRIGHT = re.compile(
    rf"(?<=[.\"”])\s+(?:©|\([cC]\))\s*(?i:copyright\s)?{_YEAR}[^\n]{{0,80}}\Z"
)

_STANDARD = dict.fromkeys(["id", "date", "headline", "body", "source", "byline", "section"])
_ALIASES = {"title": "headline", "text": "body", "author": "byline"}
BLANK_LINES = re.compile(r"\n[^\S\n]*+\n\s*+")
_INDENT = re.compile(r"\n(?:(?<=[.?!]\n)(?:\t|  )|(?:\t|  )[ \t]*+(?![a-z]))")
_NO_INDENT = re.compile(r"\n\S")
_LONG_LINE = re.compile(r"^.{160}", re.MULTILINE)
_LABEL = re.compile(r"([^\W\d][\w /()-]{0,40}?)[^\S\n]?:(?:\s+|\Z)")


def pending_article(
    raw: RawEntry, read: Callable[[str], Article], source: str, settings: ReadSettings
) -> Pending:
    return Pending(raw.line, raw.size, partial(_decode, raw, read, source, settings))


def article_document(
    article: Article, source: str, index: int, line: int | None, settings: ReadSettings
) -> Document:
    headline = one_line(article.get("headline") or "")
    body = "\n\n".join(_without_extras(article.get("body", ()), headline))
    row = _STANDARD | {name: value or None for name, value in article.items()}
    row |= {"headline": headline or None, "body": body}
    row |= {alias: row[name] for alias, name in _ALIASES.items()}
    names = list(map(fields.fold, settings.text_field)) or ["headline", "body"]
    if row.keys().isdisjoint(names):  # any one will do, since few fields are in every article
        raise BadEntryError(fields.describe_missing(settings.text_field[0], "--text-field", row))
    parts = fields.joined((name, row.get(name) or "") for name in names)
    about = fields.about(row, source, index, settings)
    return fields.checked(Document(source, index, line=line, **parts, **about))


def paragraphs_of(text: str) -> list[str]:
    """Paragraphs end at a blank line, and in wrapped text before an indented line."""
    paragraphs: list[str] = []
    for block in BLANK_LINES.split(text) if "\n" in text else [text]:
        block = block.strip()
        if "\n" in block and _NO_INDENT.search(block):
            paragraphs += filter(None, map(str.strip, _INDENT.split(block)))
        elif block:
            paragraphs.append(block)
    return paragraphs


def body_of(text: str) -> list[str]:
    """The paragraphs of an export's text. If it is not wrapped, each line is one."""
    return lines_of(text) if _LONG_LINE.search(text) else paragraphs_of(text)


def lines_of(text: str) -> list[str]:
    return [line for line in map(str.strip, text.split("\n")) if line]


def one_line(text: str) -> str:
    return " ".join(text.split())


def label_of(paragraph: str) -> str | None:
    """`byline` for "BYLINE: Ana Ortiz"."""
    label = _LABEL.match(paragraph)
    return label[1].lower() if label else None


def labelled_fields(paragraphs: Iterable[str]) -> dict[str, str]:
    """The first value of each label."""
    found: dict[str, str] = {}
    for paragraph in paragraphs:
        if label := label_of(paragraph):
            found.setdefault(label, one_line(paragraph.partition(":")[2]))
    return found


def _decode(
    raw: RawEntry, read: Callable[[str], Article], source: str, settings: ReadSettings, index: int
) -> Document:
    return article_document(read(raw.whole()), source, index, raw.line, settings)


def _without_extras(body: Sequence[str], headline: str) -> list[str]:
    """The body without copyright lines, the headline again, or a lead that is then repeated."""
    kept = [text for text in map(str.strip, body) if text and not COPYRIGHT.match(text)]
    if kept and one_line(kept[0]).casefold() == headline.casefold():
        del kept[0]
    if len(kept) > 1 and len(lead := one_line(kept[0])) > 20 and one_line(kept[1]).startswith(lead):
        del kept[0]
    if kept and (notice := _CLOSING_COPYRIGHT.search(kept[-1], max(len(kept[-1]) - 120, 0))):
        kept[-1] = kept[-1][: notice.start()]
    return kept
