"""The SGML of Reuters-21578."""

import re
from collections.abc import Iterable, Iterator

from brutus.core.settings.reading import ReadSettings
from brutus.formats.documents.archives.articles import Article, one_line, pending_article
from brutus.formats.documents.archives.dates import iso_date
from brutus.formats.documents.entries import BadEntryError, Pending
from brutus.formats.documents.fields import UNDECODED
from brutus.formats.documents.sgml import cut_sgml, parse_sgml

_CATEGORIES = ("topics", "places", "people", "orgs", "exchanges")
_PARAGRAPH = re.compile(r"\n\s*\n\s*|\n  +")
_CAPITAL_LINES = re.compile(r"([^a-z]{1,200}?)\n(?=  +\S)")  # up to the first indented line
_SIGN_OFF = re.compile(r"(?:^|\n)[ \t]*reuters?\s*\Z", re.IGNORECASE)


def is_reuters(opening: str) -> bool:
    return bool(re.match(r"\s*(?:<[!?][^<>]*>\s*)*<REUTERS[\s>]", opening, re.IGNORECASE))


def find_reuters(chunks: Iterable[str], source: str, settings: ReadSettings) -> Iterator[Pending]:
    for raw in cut_sgml(chunks, "REUTERS"):
        yield pending_article(raw, _read, source, settings)


def _read(markup: str) -> Article:
    # The collection is shipped in Latin-1, and does not say so.
    story = parse_sgml(UNDECODED.sub(lambda byte: chr(ord(byte[0]) & 0xFF), markup), "REUTERS")
    texts = {element.name: story.content(element) for element in reversed(story.elements)}
    if "text" not in texts:
        raise BadEntryError("this <REUTERS> has no <TEXT>; correct or remove it")
    # A brief has a title and "Blah blah blah". An unprocessed story has bare text.
    body = texts.get("body", "" if "title" in texts else texts["text"])
    headline = texts.get("title")
    if "body" not in texts and (capitals := _CAPITAL_LINES.match(body)):
        headline, body = capitals[1], body[capitals.end() :]
    categories = {
        element.name: ",".join(story.pieces[element.start : element.end][2::4])
        for element in story.elements
        if element.name in _CATEGORIES
    }
    return (story.attributes | categories) | {
        "id": story.attributes.get("newid"),
        "date": iso_date(texts.get("date")),
        "headline": headline,
        "body": _PARAGRAPH.split(_SIGN_OFF.sub("", body)),
        "source": "Reuters",
        "byline": one_line(texts.get("author", "")),
        "section": categories.get("topics"),
        "dateline": one_line(texts.get("dateline", "")),
    }
