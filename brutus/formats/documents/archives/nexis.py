"""Exports of classic LexisNexis, where each article follows a line like "3 of 500 DOCUMENTS"."""

import re
from collections.abc import Iterable, Iterator, Sequence

from brutus.core.errors import InputError
from brutus.core.settings.reading import ReadSettings
from brutus.formats.documents.archives.articles import (
    COPYRIGHT,
    Article,
    label_of,
    labelled_fields,
    one_line,
    paragraphs_of,
    pending_article,
)
from brutus.formats.documents.archives.dates import iso_date
from brutus.formats.documents.entries import CutBefore, Pending, cut_entries, filled
from brutus.formats.documents.recognition import NEXIS_START
from brutus.text.wordlists import word_set

_START = re.compile(NEXIS_START, re.IGNORECASE | re.MULTILINE)
_BEFORE_BODY = word_set(
    """anchor anchors body byline dateline guest guests headline highlight länge length longueur
    reporter reporters rubrik rubrique section series show source"""
)
_LENGTH = ("length", "länge", "longueur")
_AFTER_BODY = word_set(
    """acc-no category city company contact correction correction-date country distribution
    document-type dokument-typ editor-note geographic grafik graphic industry journal-code language
    load-date notes organization person pub-type publication-type sprache state subject ticker type
    update url date-chargement langue type-publication"""
)
_OF_SEVERAL_PARAGRAPHS = ("graphic", "correction", "correction-date")
_ALWAYS_AFTER_BODY = ("load-date", "date-chargement", "language", "sprache")
_EDITION = re.compile(  # "Late Edition - Final", but not "Paper prints last edition"
    r"(?=.{1,60}\Z)(?![A-Z].* [a-z]+ [a-z]+ )(?i:.*\b(?:edition|correction appended)\b(?!\s+[a-z]))"
)
_LONGEST_HEADER = 16  # paragraphs
_LONGEST_CAPTION = 6


def find_nexis(chunks: Iterable[str], source: str, settings: ReadSettings) -> Iterator[Pending]:
    found = False
    for raw in filled(cut_entries(chunks, CutBefore(_START))):
        if _START.match(raw.text) or not raw.text:  # else it is the cover page
            found = True
            yield pending_article(raw, _read, source, settings)
    if not found:
        cause = 'no line like "1 of 10 DOCUMENTS" begins an article; export it again from Nexis'
        raise InputError(source, None, cause)


def _read(text: str) -> Article:
    paragraphs = paragraphs_of(text.partition("\n")[2])
    labels = _labels(paragraphs)
    top = range(min(len(paragraphs), _LONGEST_HEADER))
    first_field = next((at for at in top if labels[at] in _BEFORE_BODY), None)
    dates = ((at, iso_date(paragraphs[at].partition("\n")[0])) for at in top[:first_field])
    dated, date = next(((at, date) for at, date in dates if date), (None, None))
    below_date = 1 if dated is None else dated + 1
    start = _body_start(labels, below_date, first_field)
    end = _body_end(labels, start)
    round_body = [*range(below_date, start), *range(max(end, below_date), len(labels))]
    fields = labelled_fields(paragraphs[at] for at in round_body if labels[at])
    above = [text for text in paragraphs[: dated or 1] if not COPYRIGHT.match(text)]
    lead = (
        [paragraphs[start - 1].partition(":")[2]] if labels[start - 1 : start] == ["body"] else []
    )
    return fields | {
        "date": date or iso_date(fields.get("load-date")),
        "headline": fields.get("headline")
        or _headline(paragraphs, labels, range(below_date, start)),
        "body": lead + paragraphs[start:end],
        "source": one_line("".join(above[-1:])) if dated != 0 else None,
    }


def _labels(paragraphs: Sequence[str]) -> list[str | None]:
    """Where fields are in capitals, "Source: Talks fail" is a headline or a paragraph."""
    labels = list(map(label_of, paragraphs))
    if not any(text.startswith(("LENGTH:", "LOAD-DATE:")) for text in paragraphs):
        return labels
    return [
        label if label and text[: len(label)].isupper() else None
        for label, text in zip(labels, paragraphs, strict=True)
    ]


def _headline(paragraphs: Sequence[str], labels: Sequence[str | None], header: range) -> str:
    """The last paragraph above the fields that is no edition, programme or copyright line."""
    headline = ""
    for at in header:
        if labels[at] == "show":
            continue
        if labels[at] in _BEFORE_BODY:
            break
        if not _EDITION.match(paragraphs[at]) and not COPYRIGHT.match(paragraphs[at]):
            headline = paragraphs[at]
    return headline


def _body_start(labels: Sequence[str | None], below_date: int, first_field: int | None) -> int:
    """The header runs to LENGTH and the fields after it. With no fields, it is one headline."""
    top = labels[:_LONGEST_HEADER]
    start = next((at for at, label in enumerate(top) if label in _LENGTH), first_field)
    if start is None:
        return min(below_date + 1, len(labels))
    while start < len(labels) and labels[start] in _BEFORE_BODY:
        start += 1
        if labels[start - 1] == "body":
            break
    return start


def _body_end(labels: Sequence[str | None], start: int) -> int:
    """Only known labels count, since a transcript has "SMITH:" before each turn."""
    body = range(start, len(labels))
    ends = (at for name in _ALWAYS_AFTER_BODY for at in reversed(body) if labels[at] == name)
    end = next(ends, len(labels))
    if labels[start : start + 1] == ["correction"]:  # the story is itself a correction
        start += 1
    last = range(max(start, end - _LONGEST_CAPTION), end)
    end = next((at for at in last if labels[at] in _OF_SEVERAL_PARAGRAPHS), end)
    while end > start and labels[end - 1] in _AFTER_BODY:
        end -= 1
    return end
