"""A document from named fields, whichever format held them."""

import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Any

from brutus.core.documents import Document, Entry, Reject, Section
from brutus.core.sentences import Sentence
from brutus.core.settings.reading import MAX_DOCUMENT_BYTES, ReadSettings
from brutus.formats.documents.entries import TOO_LARGE, BadEntryError
from brutus.formats.parses.alignment import spelling
from brutus.formats.parses.escapes import unescape_word

# The second name of each pair is news-please's.
TEXT_FIELDS = ("text", "maintext")
DATE_FIELDS = ("date", "date_publish")
DEFAULT_FIELDS = (*TEXT_FIELDS, *DATE_FIELDS, "id", "tokens", "predicates")
HEADLINE_FIELDS = frozenset({"headline", "title", "head", "hl", "ti"})
UNDECODED = re.compile("[\udc80-\udcff]")  # how the decoder marks a byte that it cannot read

_MISSING: Any = object()
_MOST_FIELDS_LISTED = 40
_MILLISECONDS = range(10**10, 10**13)  # a smaller number is a year, or a date like 20240301
_DATE_AND_MINUTE = range(1900_01_01_0000, 2100_01_01_0000)
_MILLISECONDS_IN_A_DAY = 86_400_000


class SurrogateError(BadEntryError):
    """Text that cannot be stored, since it holds a lone surrogate."""

    def __init__(self, character: str, from_bytes: bool = True) -> None:
        self.character, code = character, ord(character)
        if from_bytes and UNDECODED.match(character):
            cause = f"byte 0x{code & 0xFF:02x} is not in the file's encoding; pass --encoding"
            super().__init__(f"{cause}, such as --encoding cp1252")
        else:
            super().__init__(f"\\u{code:04x} is half of a character; correct the text")


def default_id(source: str, index: int) -> str:
    return f"{source}#{index}"


def text_document(source: str, index: int, id: str, text: str) -> Entry:
    return _given(Document(source, index, id, text))


def in_memory(document: Document, index: int) -> Entry:
    """A caller's own document at its position, with its id, date and meta as strings."""
    id = _as_string(document.id) or default_id(document.source, index)
    meta = {name: _as_string(value) for name, value in document.meta.items()}
    return _given(replace(document, index=index, id=id, date=_as_string(document.date), meta=meta))


def _given(document: Document) -> Entry:
    try:
        return checked(document)
    except SurrogateError as error:
        cause = str(SurrogateError(error.character, from_bytes=False))
    except BadEntryError as error:
        cause = str(error)
    return Reject(document.source, document.index, None, cause)


def token_document(
    source: str, index: int, id: str, tokens: object, predicates: object = None
) -> Entry:
    try:
        return _given(Document(source, index, id, **_token_parts(tokens, predicates)))
    except BadEntryError as error:
        return Reject(source, index, None, str(error))


def checked(document: Document) -> Document:
    """The document, if it is within the limit and every string of it can be stored."""
    encoded("".join(filter(None, [document.id, document.date, *document.meta.values()])))
    if len(encoded(document.text)) > MAX_DOCUMENT_BYTES:
        raise BadEntryError(TOO_LARGE)
    return document


def encoded(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        raise SurrogateError(text[error.start]) from error


def document_of(
    row: Mapping[str, Any], source: str, index: int, line: int | None, settings: ReadSettings
) -> Document:
    tokens = None if settings.text_field else _look_up(row, "tokens", None)
    predicates = _look_up(row, "predicates", None)
    if isinstance(tokens, list):
        parts = _token_parts(tokens, predicates)
        _check_tokens_against_text(tokens, _look_up(row, "text", None))
    else:
        names = settings.text_field or [_default_text_field(row)]
        parts = joined((name, _text_of(name, require(row, name, "--text-field"))) for name in names)
    return checked(
        Document(source, index, line=line, **parts, **about(row, source, index, settings))
    )


def about(
    row: Mapping[str, Any], source: str, index: int, settings: ReadSettings
) -> dict[str, Any]:
    """A document's id, date and meta."""

    def values(name: str | None, flag: str, defaults: Iterable[str]) -> list[Any]:
        return [require(row, name, flag)] if name else [_look_up(row, n, None) for n in defaults]

    ids = values(settings.id_field, "--id-field", ["id"])
    dates = values(settings.date_field, "--date-field", DATE_FIELDS)
    return {
        "id": _first_string(ids) or default_id(source, index),
        "date": _first_string(map(_from_milliseconds, dates)),
        "meta": {name: _as_string(_look_up(row, name, None)) for name in settings.keep},
    }


def joined(fields: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """The text and sections of these named texts, set a blank line apart."""
    texts: list[str] = []
    sections: list[Section] = []
    for name, text in fields:
        if text:
            start = sections[-1].end + 2 if sections else 0
            last = fold(name).rpartition(".")[2]
            kind = "headline" if last in HEADLINE_FIELDS else last if last == "dateline" else "body"
            sections.append(Section(kind, start, start + len(text)))  # type: ignore[arg-type]
            texts.append(text)
    plain = len(sections) == 1 and sections[0].name == "body"
    return {"text": "\n\n".join(texts), "sections": () if plain else tuple(sections)}


def text_columns(settings: ReadSettings) -> set[str]:
    """The folded names by which a table's header is known."""
    return set(map(fold, settings.text_field or TEXT_FIELDS))


def fold(name: str) -> str:
    """A field's name without the case and spaces that spreadsheets vary."""
    return name.strip().lower()


def has_field(row: Mapping[str, Any], name: str) -> bool:
    return _look_up(row, name, _MISSING) is not _MISSING


def require(row: Mapping[str, Any], name: str, flag: str) -> Any:
    if (value := _look_up(row, name, _MISSING)) is _MISSING:
        raise BadEntryError(describe_missing(name, flag, list(_paths(row))))
    return value


def describe_missing(name: str, flag: str, present: Collection[str]) -> str:
    listed = ", ".join(field[:60] for field in list(present)[:_MOST_FIELDS_LISTED]) or "none"
    return f"there is no field `{name}`; pass {flag} with one of the fields there: {listed}"


def check_columns(columns: Sequence[str], settings: ReadSettings) -> None:
    """Refuse a whole table at once, rather than each of its rows, for a missing column."""
    folded = list(map(fold, columns))
    needed = [("--text-field", name) for name in settings.text_field]
    if not needed:
        present = (name for name in (*TEXT_FIELDS, "tokens") if name in folded)
        needed = [("--text-field", next(present, "text"))]
    named = (("--id-field", settings.id_field), ("--date-field", settings.date_field))
    for flag, name in [*needed, *((flag, name) for flag, name in named if name)]:
        if not any(holds(column, name) for column in columns):
            raise BadEntryError(describe_missing(name, flag, columns))
        if columns.count(name) > 1 or (name not in columns and folded.count(fold(name)) > 1):
            raise BadEntryError(f"two columns are named `{name}`; rename one")


def holds(column: str, name: str) -> bool:
    """Whether a dotted name is this column or lies inside it."""
    return f"{fold(name)}.".startswith(f"{fold(column)}.")


def _look_up(value: Any, name: str, default: Any) -> Any:
    """Follow a dotted path. Through a list, it gives a list."""
    if isinstance(value, list):
        return [_look_up(item, name, None) for item in value]
    if not isinstance(value, Mapping):
        return None if value is None else default
    if name in value:
        return value[name]
    path = f"{fold(name)}."
    holders = [key for key in value if path.startswith(f"{key.strip().lower()}.")]
    for key in sorted(holders, key=len, reverse=True):
        rest = name.strip()[len(key.strip()) + 1 :]
        return _look_up(value[key], rest, default) if rest else value[key]
    return default


def _paths(row: Mapping[str, Any], depth: int = 3) -> Iterable[str]:
    for key, value in row.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            value = value[0]
        if isinstance(value, dict) and value and depth:
            yield from (f"{key}.{path}" for path in _paths(value, depth - 1))
        else:
            yield key


def _default_text_field(row: Mapping[str, Any]) -> str:
    present = [name for name in TEXT_FIELDS if has_field(row, name)]
    if not present and _look_up(row, "tokens", None) is not None:
        raise BadEntryError("`tokens` must be a list of strings; put running text in `text`")
    return next((name for name in present if _look_up(row, name, None)), [*present, "text"][0])


def _text_of(name: str, value: Any) -> str:
    values = value if isinstance(value, list) else [value]
    paragraphs = [each for each in values if each is not None and each == each]  # NaN is null
    if all(isinstance(paragraph, str) for paragraph in paragraphs):
        return "\n\n".join(paragraphs)
    if isinstance(value, dict):
        raise BadEntryError(describe_missing(name, "--text-field", list(_paths({name: value}))))
    raise BadEntryError(f"field `{name}` is not text; pass --text-field with a field of strings")


def _token_parts(tokens: object, predicates: object) -> dict[str, Any]:
    if not isinstance(tokens, list | tuple) or not all(isinstance(t, str) for t in tokens):
        raise BadEntryError("`tokens` must be a list of strings, the words of one sentence")
    if predicates is not None:
        if not isinstance(predicates, list | tuple) or not all(
            type(verb) is int and 0 <= verb < len(tokens) for verb in predicates
        ):
            raise BadEntryError(
                f"`predicates` must be a list of indices into the {len(tokens)} tokens, from 0"
            )
        if len(set(predicates)) < len(predicates):
            raise BadEntryError("`predicates` names a token twice; list each verb once")
        predicates = tuple(predicates)
    return {"text": " ".join(tokens), "sentence": Sentence(tuple(tokens)), "predicates": predicates}


def _check_tokens_against_text(tokens: Sequence[str], text: object) -> None:
    """A column of lemmas or keywords is often named `tokens` too."""
    if isinstance(text, str) and text.strip():
        words, unsplit = ([unescape_word(word) for word in side] for side in (tokens, [text]))
        if spelling(words) != spelling(unsplit):
            raise BadEntryError(
                "`tokens` does not spell `text`; pass --text-field text to label the text, or "
                "remove that field to label the tokens"
            )


def _first_string(values: Iterable[object]) -> str | None:
    return next(filter(None, ((_as_string(value) or "").strip() for value in values)), None)


def _from_milliseconds(value: object) -> object:
    """pandas writes a date in JSON as the milliseconds since 1970."""
    if type(value) is not int or abs(value) not in _MILLISECONDS:
        return value
    if value in _DATE_AND_MINUTE and value % _MILLISECONDS_IN_A_DAY:
        return value
    moment = datetime(1970, 1, 1) + timedelta(milliseconds=value)
    return moment.isoformat().removesuffix("T00:00:00")


def _as_string(value: object) -> str | None:
    """A value as the string that a record stores."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, date | time):
        return value.isoformat() if value == value else None  # NaT is pandas' missing date
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, float):  # pandas turns a missing value to NaN, and its column to floats
        return None if value != value else repr(value).removesuffix(".0")
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
