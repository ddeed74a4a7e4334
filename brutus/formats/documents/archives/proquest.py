"""ProQuest's text exports: labelled fields, and a rule of underscores between articles."""

import re
from collections.abc import Iterable, Iterator

from brutus.core.errors import InputError
from brutus.core.settings.reading import ReadSettings
from brutus.formats.documents.archives.articles import (
    BLANK_LINES,
    Article,
    body_of,
    label_of,
    lines_of,
    one_line,
    pending_article,
)
from brutus.formats.documents.archives.dates import iso_date
from brutus.formats.documents.entries import BadEntryError, Pending, Scanner, cut_entries, filled

_RULE = re.compile(r"_(?<![^\n]_)_{49,99}[^\S\n]{0,9}$", re.MULTILINE)
_COVER = re.compile(
    r"report information from proquest|table of contents|bibliography|contact proquest"
    r"|search strategy",
    re.IGNORECASE,
)
_COUNTER = re.compile(r"document \d+ of \d+", re.IGNORECASE)
_LABELS = (  # noqa: SIM905
    "abstract, abstract (summary), accession number, author, business indexing term, "
    "classification, company, company / organization, copyright, country of publication, credit, "
    "database, dateline, document type, document url, ethnicity, full text, identifier / keyword, "
    "issn, issue, language of publication, last updated, lexile score, links, location, pages, "
    "people, place of publication, product name, proquest document id, publication date, "
    "publication info, publication subject, publication title, publication year, publisher, "
    "section, source type, subject, title, url, volume"
).split(", ")
_FIELDS_IN_A_ROW = 4
_NOT_BODY = re.compile(
    r"(?:caption|credit|word count): |illustration(?:$| caption)|not available\.?$", re.IGNORECASE
)
_DATE_IN_CITATION = re.compile(r"\d\d? \w{3,9} \d{4}|\w{3,9} \d\d?, \d{4}")


def find_proquest(chunks: Iterable[str], source: str, settings: ReadSettings) -> Iterator[Pending]:
    found = False
    for raw in filled(cut_entries(chunks, Scanner(_RULE))):
        if not _COVER.match(raw.text):
            found = True
            yield pending_article(raw, _read, source, settings)
    if not found:
        raise InputError(source, None, "it holds no ProQuest article; export the full text")


def _read(text: str) -> Article:
    label, parts = "", {"": list[str]()}
    blocks = [block for block in BLANK_LINES.split(text) if block.strip()]
    names = list(map(label_of, blocks))
    for at, (block, name) in enumerate(zip(blocks, names, strict=True)):
        is_field = name in _LABELS or label not in ("", "full text")
        if label == "full text" and not (name or "").startswith("abstract"):
            # Its paragraphs may begin "Smith:" or "Location:", but no prose follows the fields.
            is_field &= all(names[at : at + _FIELDS_IN_A_ROW])
        if name and is_field and name not in parts:
            label, parts[name] = name, [block.partition(":")[2]]
        else:
            parts[label].append(block)
    if len(parts) == 1:
        raise BadEntryError('this text has no "Full text:" or other field; export it again')
    title = [line for line in lines_of("\n".join(parts.pop(""))) if not _COUNTER.fullmatch(line)]
    body = body_of("\n\n".join(parts.pop("full text", ())))
    fields = {name: one_line(" ".join(value)) for name, value in parts.items()}
    cited = _DATE_IN_CITATION.search(fields.get("publication info", ""))
    dates = (fields.get("publication date"), cited and cited[0], fields.get("publication year"))
    return fields | {
        "id": fields.get("proquest document id"),
        "date": next(filter(None, map(iso_date, dates)), None),
        "headline": fields.get("title") or "".join(title[:1]),
        "body": [
            "\n".join(line for line in paragraph.split("\n") if not _NOT_BODY.match(line))
            for paragraph in body
        ],
        "source": fields.get("publication title"),
        "byline": fields.get("author"),
        "url": fields.get("document url"),
    }
