"""Exports of Nexis Uni and Lexis Advance, where "End of Document" follows each article."""

import re
from collections.abc import Iterable, Iterator

from brutus.core.settings.reading import ReadSettings
from brutus.formats.documents.archives.articles import (
    COPYRIGHT,
    Article,
    body_of,
    label_of,
    labelled_fields,
    lines_of,
    pending_article,
)
from brutus.formats.documents.archives.dates import iso_date
from brutus.formats.documents.entries import BadEntryError, CutAfter, Pending, cut_entries, filled

_FLAGS = re.IGNORECASE | re.MULTILINE
_END = re.compile(r"\n[^\S\n]{0,80}End of Document[^\S\n]{0,20}$", _FLAGS)
_BODY = re.compile(r"\n[^\S\n]*+Body[^\S\n]*$", _FLAGS)
_TRAILER = re.compile(
    r"\n[^\S\n]*+(?:Load-Date:|(?:End of Document|Graphic)[^\S\n]*$"
    r"|Classification(?=\s++[\w-]++:)|Correction[^\S\n]*$(?=(?s:.){0,2000}?\nCorrection-Date:))",
    _FLAGS,
)
_COVER = re.compile(r"\n[^\S\n]*+(?:Job Number|Client/Matter|Search Terms):", _FLAGS)
_LINK = re.compile(r"\n[^\S\n]*+Link to (?:Image|PDF(?: File)?)[^\S\n]*+$", _FLAGS)
_HEADER_FIELDS = ("section", "length", "byline", "dateline", "highlight")
_NO_HEADLINE = re.compile(r"no headline in original|page \d+ of \d+", re.IGNORECASE)


def find_nexis_uni(chunks: Iterable[str], source: str, settings: ReadSettings) -> Iterator[Pending]:
    for raw in filled(cut_entries(chunks, CutAfter(_END))):
        is_cover = _COVER.search(f"\n{raw.text[:500]}") and not _TRAILER.search(raw.text)
        if not is_cover or _BODY.search(raw.text):
            yield pending_article(raw, _read, source, settings)


def _read(text: str) -> Article:
    body = _BODY.search(text)
    if not (trailer := _TRAILER.search(text, body.end() if body else 0)):
        raise BadEntryError('no "End of Document" follows this text; the export is truncated')
    header = text[: (body or trailer).start()]
    covers = list(_COVER.finditer(f"\n{header}"))
    lines = lines_of(header[covers[-1].start() :] if covers else header)
    # The headline, the source and the date come before the copyright line and the fields.
    ends = (
        at
        for at, line in enumerate(lines)
        if at > 1 and (label_of(line) in _HEADER_FIELDS or COPYRIGHT.match(line))
    )
    end = next(ends, len(lines))
    fields = labelled_fields([*lines[end:], *lines_of(text[trailer.start() :])])
    dated = next((at for at in reversed(range(1, end)) if iso_date(lines[at])), None)
    *above, source = lines[: dated or end] or [""]
    if not above:
        above, source = [source], ""
    headline = [line for line in above[-1 if covers else 0 :] if not _NO_HEADLINE.fullmatch(line)]
    return fields | {
        "date": iso_date(lines[dated] if dated else fields.get("load-date")),
        "headline": " ".join(headline),
        "body": body_of(_LINK.sub("", text[body.end() : trailer.start()])) if body else [],
        "source": source,
    }
