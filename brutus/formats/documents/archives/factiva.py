"""Factiva's exports, with field codes (HD, PD, LP, TD) or in the display that has none."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from brutus.core.errors import InputError
from brutus.core.settings.reading import ReadSettings
from brutus.formats.documents.archives.articles import (
    COPYRIGHT,
    Article,
    body_of,
    lines_of,
    one_line,
    pending_article,
)
from brutus.formats.documents.archives.dates import iso_date
from brutus.formats.documents.entries import (
    BadEntryError,
    Cut,
    Pending,
    Scanner,
    cut_entries,
    filled,
)
from brutus.formats.documents.recognition import FACTIVA_DATE, FACTIVA_WORD_COUNT
from brutus.text import lexicon

_FLAGS = re.IGNORECASE | re.MULTILINE
_SPACE = r"[^\S\n]"
_ID = rf"(?:AN{_SPACE}{{1,9}})?Do[ck]umento?{_SPACE}((?=\w*[a-z]\d)\w{{5,32}}){_SPACE}{{0,20}}$"
_END = re.compile(rf"\n{_SPACE}{{0,40}}{_ID}", _FLAGS)
_MARKS = re.compile(rf"\n{_SPACE}{{0,40}}(?:{_ID}|HD(?=\t|{_SPACE}{{0,9}}$))", _FLAGS)
_DATE = re.compile(FACTIVA_DATE, _FLAGS)
_WORD_COUNT = re.compile(FACTIVA_WORD_COUNT, _FLAGS)
_HEADER_CODES = "SE|CLM|HD|BY|CR|WC|PD|ET|SN|SC|NGC|GC|ED|PG|VOL|LA|CY|LP|TD"
_TRAILER_CODES = "(?:CT|RF|ART|IPC|IPD|PUB|AN|DE|RBBCM)(?! (?-i:[a-z]++) )"  # not "AN inquest was"
_INDEX_CODES = r"(?:CO|IN|NS|RE)(?=\s+\w+ ?:)"  # followed by "gpol : Domestic Politics"
_LANGUAGE = re.compile(
    r"(?i)english|englisch|anglais|ingl[eé]se?|french|français|german|deutsch|spanish"
)
_TIME = re.compile(r"\d\d?:\d\d\b")
_PAGE_FURNITURE = re.compile(r"(?i)factiva|dow jones|page \d+ of \d+\b.*")
_NOTICE = re.compile(r"(?i).{0,200}?(?:copyright|©|\(c\)|rights reserved)")
_PUBLISHER = re.compile(
    r"(?:(?:[A-Z][^\s:]{0,30}|&|and|of) ){1,8}(?:Ltd|Limited|Inc|LLC|L\.P|[Pp]lc|PLC|Company)\.?"
)
_BYLINE = re.compile(r"(?i)by\b(?! (?:the|a|all|any) )")
_SENTENCE_CASE = re.compile(r"\A[^a-z].* [a-z]{4,} [a-z]{4}")
_BETWEEN_NAMES = re.compile(r"[\s,;&]+(?:(?:and|in) )?")
_LONGEST_LAST_LINE = 120  # characters
_LONGEST_HEADER = 12  # lines below the word count


class _Articles(Scanner):
    """Cuts after the accession number, or before a second headline if there was none."""

    has_headline = False

    def see(self, mark: str) -> Cut | None:
        is_headline, had_headline = mark.strip().upper() == "HD", self.has_headline
        self.has_headline = is_headline
        return (Cut.BEFORE if had_headline else None) if is_headline else Cut.AFTER


def find_factiva(chunks: Iterable[str], source: str, settings: ReadSettings) -> Iterator[Pending]:
    found = numbered = False
    for raw in filled(cut_entries(chunks, _Articles(_MARKS))):
        text = f"\n{raw.text}"
        end = _accession_number(text)
        # Anything else is the page's footer or the search summary.
        if end or not raw.text or _DATE.search(text) or _WORD_COUNT.search(text):
            yield pending_article(raw, partial(_read, numbered=numbered), source, settings)
            found, numbered = True, numbered or bool(end)
    if not found:
        raise InputError(source, None, "it holds no Factiva article; export the full articles")


def _accession_number(text: str) -> re.Match[str] | None:
    return _END.search(text, max(len(text) - _LONGEST_LAST_LINE, 0))


def _read(text: str, numbered: bool) -> Article:
    text = f"\n{text}"
    end = _accession_number(text)
    if numbered and not end:
        raise BadEntryError('no "Document" number follows this article; the export is truncated')
    text = text[: end.start()] if end else text
    coded = _DATE.search(text)
    article = _read_coded(text, coded["gap"]) if coded else _read_display(text)
    return article | {"id": end and end[1]}


def _read_coded(text: str, gap: str) -> Article:
    """`gap` follows PD. Other codes need a like one, so that "TD Bank said" stays in the text."""
    if "\n" in gap or "\t" in gap:
        after, flags = rf"(?:\t|{_SPACE}*$)", _FLAGS
    else:
        after, flags = rf"(?:{_SPACE}+|$)", re.MULTILINE
    codes = re.compile(
        rf"\n{_SPACE}*+({_HEADER_CODES}|{_TRAILER_CODES}|{_INDEX_CODES}){after}", flags
    )
    written_fields: dict[str, list[str]] = {}
    code = ""
    _, *parts = codes.split(text)
    for written, value in zip(parts[::2], parts[1::2], strict=True):
        name = written.lower()
        is_header_code = name != "td" and name in _HEADER_CODES.lower().split("|")
        if name in written_fields or (code in ("lp", "td") and is_header_code):
            written_fields[code].append(f"{written} {value}")
        else:
            code, written_fields[name] = name, [value]
    fields = {name: "\n".join(values) for name, values in written_fields.items()}
    body = body_of(fields.pop("lp", "")) + body_of(fields.pop("td", ""))
    fields = {name: one_line(value) for name, value in fields.items()}
    names = {"headline": "hd", "source": "sn", "byline": "by", "section": "se"}
    named = {name: fields.get(code) for name, code in names.items()}
    return {**fields, **named, "date": iso_date(fields.get("pd")), "body": body}


def _read_display(text: str) -> Article:
    """Section, headline, byline; word count, date, time, source, ..., language, copyright; body."""
    if not (count := _WORD_COUNT.search(text)):
        raise BadEntryError("this article has no date; export it with Factiva's standard fields")
    above = [
        line for line in lines_of(text[: count.start()]) if not _PAGE_FURNITURE.fullmatch(line)
    ]
    below = text[count.end() :]
    lines = lines_of(below)[:_LONGEST_HEADER]
    language = next((at for at, line in enumerate(lines) if _LANGUAGE.fullmatch(line)), None)
    notice = next((at for at, line in enumerate(lines) if COPYRIGHT.match(line)), None)
    if language is None:
        last = 2 if notice is None else notice
    else:
        follows = "".join(lines[language + 1 : language + 2])
        last = language + bool(_NOTICE.match(follows) or _PUBLISHER.fullmatch(follows))
    start = 0
    for line in lines[: last + 1]:
        start = below.index(line, start) + len(line)
    body = body_of(below[start:])
    if body and _PUBLISHER.fullmatch(body[-1]):
        del body[-1]
    return _above_word_count(above) | {
        "date": iso_date("".join(lines[:1])),
        "source": next((line for line in lines[1:3] if not _TIME.match(line)), None),
        "body": body,
    }


def _above_word_count(lines: list[str]) -> Article:
    if "HD" in lines[:-1]:
        at = lines.index("HD")
        lines = lines[:at] + lines[at + 1 :]
    else:
        lines = lines[-3:]
        at = _headline_among(lines)
    first = at - 1 if at and _SENTENCE_CASE.search(lines[at - 1]) else at  # above a subheading
    return {
        "section": lines[first - 1] if first else None,
        "headline": "; ".join(lines[first : at + 1]),
        "byline": " ".join(lines[at + 1 :]),
    }


def _headline_among(lines: list[str]) -> int:
    """The line above the byline, or else the longest. Section and byline may both be missing."""
    bylines = (at for at in range(1, len(lines)) if _BYLINE.match(lines[at]))
    if byline := next(bylines, None):
        return byline - 1
    if len(lines) > 1 and len(lines[-2].split()) > 2 and _is_names(lines[-1]):
        return len(lines) - 2
    return max(reversed(range(len(lines))), key=lambda at: len(lines[at].split()), default=0)


def _is_names(line: str) -> bool:
    """Whether this is like "Ana Ortiz and Per Vale in Oslo", and no headline in title case."""
    words = _BETWEEN_NAMES.split(line)
    ordinary = sum(map(lexicon.is_common_word, words))
    return all(word[:1].isupper() for word in words) and 2 * ordinary <= len(words)
