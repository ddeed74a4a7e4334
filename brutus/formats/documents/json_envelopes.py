"""JSON objects that hold many articles: a news API's answer, or a table as pandas writes it."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from typing import Any

from brutus.core.settings.reading import ReadSettings
from brutus.formats.documents.fields import DATE_FIELDS, TEXT_FIELDS, fold, has_field, holds

Row = dict[str, Any]

_LIST_NAMES = frozenset(
    """articles data docs documents hits items news posts records results rows
    stories value""".split()  # noqa: SIM905
)
_ARTICLE_FIELDS = ("id", "title", "headline", "url", *DATE_FIELDS)
_DEEPEST_LIST = 3
_SMALLEST_MILLISECONDS = 10**10  # a smaller number is a year, or a date like 20240301


def articles_in(value: Row, settings: ReadSettings) -> list[Any] | None:
    """The articles in an envelope, each of which answers to `articles.url` and to `url`.

    None if `value` is one article, whose text may be in a list of paragraphs.
    """
    texts = settings.text_field or (*TEXT_FIELDS, "tokens")
    named = [name for name in (settings.id_field, settings.date_field) if name]
    for path, items in _lists(value, "", _DEEPEST_LIST):
        is_listing = fold(path).rpartition(".")[2] in _LIST_NAMES
        outside = {key: each for key, each in value.items() if key != path and not holds(key, path)}
        if any(has_field(outside, name) for name in texts if not holds(path, name)):
            continue
        if not items:
            if is_listing:
                return []
            continue
        if not any(has_field({**item, path: item}, name) for item in items[:20] for name in texts):
            continue
        looks_like_articles = is_listing or any(has_field(items[0], n) for n in _ARTICLE_FIELDS[1:])
        is_article = any(has_field(outside, name) for name in named or _ARTICLE_FIELDS[:3])
        if any(holds(path, name) for name in named) or (
            looks_like_articles and (not is_article or (is_listing and not named))
        ):
            shared = {
                key: each for key, each in outside.items() if fold(key) not in _ARTICLE_FIELDS
            }
            return [
                {**shared, **item, path: item} if isinstance(item, dict) else item for item in items
            ]
    return None


def table_rows(value: Row, settings: ReadSettings) -> list[Row] | None:
    """The rows of pandas' layouts `columns`, `index` and `split`, or of a list for each column."""
    rows = _by_column(value) if has_text(value, settings) else _by_row(value)
    if not rows or not has_text(rows[0], settings):
        return None
    dates = [fold(settings.date_field)] if settings.date_field else DATE_FIELDS
    for name in [name for name in rows[0] if fold(name) in dates]:
        for row in rows:
            row[name] = _from_milliseconds(row.get(name))
    return rows


def _lists(value: Row, prefix: str, depth: int) -> Iterator[tuple[str, list[Any]]]:
    for key, each in value.items():
        if isinstance(each, list) and all(isinstance(item, dict) for item in each[:20]):
            yield prefix + key, each
        elif isinstance(each, dict) and depth > 1:
            yield from _lists(each, f"{prefix}{key}.", depth - 1)


def has_text(row: Row, settings: ReadSettings) -> bool:
    names = set(map(fold, settings.text_field or TEXT_FIELDS))
    return not names.isdisjoint(map(fold, row))


def _by_column(value: Row) -> list[Row] | None:
    """A lone list of strings is one article's paragraphs, so lists need a second column."""
    columns = list(value.values())
    if all(isinstance(column, list) for column in columns):
        if len(columns) > 1 and len(set(map(len, columns))) == 1:
            return [dict(zip(value, cells, strict=True)) for cells in zip(*columns, strict=True)]
    elif all(isinstance(c, Mapping) and c.keys() == columns[0].keys() for c in columns):  # noqa: SIM102
        if len(columns) > 1 or all(map(str.isdecimal, columns[0])):
            return [{name: value[name][key] for name in value} for key in columns[0]]
    return None


def _by_row(value: Row) -> list[Row] | None:
    names, rows = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(rows, list):
        if all(isinstance(row, list) and len(row) == len(names) for row in rows):
            return [dict(zip(map(str, names), row, strict=True)) for row in rows]
        return None
    rows = list(value.values())
    return rows if all(isinstance(row, dict) for row in rows) else None


def _from_milliseconds(value: Any) -> Any:
    """pandas writes a date as the milliseconds since 1970."""
    if type(value) not in (int, float) or not _SMALLEST_MILLISECONDS < abs(value) < 10**13:
        return value
    return (
        (datetime(1970, 1, 1) + timedelta(milliseconds=value)).isoformat().removesuffix("T00:00:00")
    )
