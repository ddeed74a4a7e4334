"""JSON objects that hold many articles: a news API's answer, or a table as pandas writes it."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from brutus.core.settings.reading import ReadSettings
from brutus.formats.documents.fields import (
    DATE_FIELDS,
    TEXT_FIELDS,
    fold,
    has_field,
    holds,
    text_columns,
)
from brutus.text.wordlists import word_set

Row = dict[str, Any]

_LIST_NAMES = word_set(
    "articles data docs documents hits items news posts records results rows stories value"
)
_NAMING_FIELDS = ("id", "title", "headline")
_DESCRIBING_FIELDS = ("title", "headline", "url", *DATE_FIELDS)  # an article has, a paragraph not
_DEEPEST_LIST = 3
_SAMPLE = 20  # of a list's items, and of an envelope's lists and fields


class Rows(NamedTuple):
    size: int
    rows: Iterable[Any]


def articles_in(value: Row, settings: ReadSettings) -> Rows | None:
    """The articles in an envelope, each of which answers to `articles.url` and to `url`."""
    lists = dict(islice(_lists(value, "", _DEEPEST_LIST), _SAMPLE))
    for path in sorted(lists, key=lambda path: not (lists[path] and _is_listing(path))):
        items = lists[path]
        outside = {key: each for key, each in value.items() if not holds(key, path)}
        if _are_articles(path, items[:_SAMPLE], outside, settings):
            keys = [
                key for key in islice(outside, _SAMPLE) if fold(key) not in ("id", *DATE_FIELDS)
            ]
            shared = {key: outside[key] for key in keys}
            rows = ({**shared, **i, path: i} if isinstance(i, dict) else i for i in items)
            return Rows(len(items), rows)
    return None


def table_in(value: Row, settings: ReadSettings) -> Rows | None:
    """The rows of pandas' layouts `columns`, `index` and `split`, or of a list for each column."""
    return _by_column(value) if has_text(value, settings) else _by_row(value, settings)


def has_text(names: Iterable[str], settings: ReadSettings) -> bool:
    return not text_columns(settings).isdisjoint(map(fold, names))


def _lists(value: Row, prefix: str, depth: int) -> Iterator[tuple[str, list[Any]]]:
    for key, each in value.items():
        if isinstance(each, list) and all(isinstance(item, dict) for item in each[:_SAMPLE]):
            yield prefix + key, each
        elif isinstance(each, dict) and depth > 1:
            yield from _lists(each, f"{prefix}{key}.", depth - 1)


def _is_listing(path: str) -> bool:
    return fold(path).rpartition(".")[2] in _LIST_NAMES


def _are_articles(path: str, items: list[Row], outside: Row, settings: ReadSettings) -> bool:
    """A list of objects with text may also be one article's paragraphs, or its comments."""
    texts = settings.text_field or (*TEXT_FIELDS, "tokens")
    named = [name for name in (settings.id_field, settings.date_field) if name]
    if any(has_field(outside, name) for name in texts):
        return False
    if items and not any(has_field({**i, path: i}, name) for i in items for name in texts):
        return False
    if any(holds(path, name) for name in named):
        return True
    if any(has_field(outside, name) for name in named):
        return False
    if _is_listing(path):
        return bool(items) or not any(has_field(outside, name) for name in _NAMING_FIELDS)
    is_described = any(has_field(item, name) for item in items for name in _DESCRIBING_FIELDS)
    return is_described and not any(has_field(outside, name) for name in _NAMING_FIELDS)


def _by_column(value: Row) -> Rows | None:
    """A lone list of strings is one article's paragraphs, so lists need a second column."""
    first, *others = columns = list(value.values())
    if any(type(column) is not type(first) for column in others):
        return None
    if isinstance(first, list) and others and all(len(other) == len(first) for other in others):
        cells = zip(*columns, strict=True)
        return Rows(len(first), (dict(zip(value, row, strict=True)) for row in cells))
    is_table = isinstance(first, dict) and all(other.keys() == first.keys() for other in others)
    if is_table and (others or all(map(str.isdecimal, first))):
        return Rows(len(first), ({name: value[name][key] for name in value} for key in first))
    return None


def _by_row(value: Row, settings: ReadSettings) -> Rows | None:
    columns, rows = value.get("columns"), value.get("data")
    if isinstance(columns, list) and isinstance(rows, list):
        names = list(map(str, columns))
        fits = all(isinstance(row, list) and len(row) == len(names) for row in rows)
        if fits and has_text(names, settings):
            return Rows(len(rows), (dict(zip(names, row, strict=True)) for row in rows))
    rows = list(value.values())
    if all(isinstance(row, dict) and has_text(row, settings) for row in rows):
        return Rows(len(rows), rows)
    return None
