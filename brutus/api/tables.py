"""The tables in pandas: made from a DataFrame of documents, or read from an exported file."""

from __future__ import annotations

import csv
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, BinaryIO

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from brutus import storage
from brutus.core.documents import IN_MEMORY, Document
from brutus.core.errors import InputError, SettingsError
from brutus.formats.documents.fields import DATE_FIELDS, describe_missing
from brutus.formats.output.cells import FORMULA, LIST_SEPARATOR
from brutus.formats.output.table import Layout, free_names

if TYPE_CHECKING:
    import pandas as pd


class Articles:
    """A DataFrame with a row per document, and the columns that play a part."""

    def __init__(
        self,
        frame: pd.DataFrame,
        text: Hashable,
        id: Hashable | None,
        date: Hashable | None,
        keep: str | Sequence[Hashable] | None,
    ) -> None:
        if not hasattr(frame, "iloc") or frame.ndim != 2:
            raise TypeError(
                f"label_table() expects a pandas DataFrame but got a {type(frame).__name__}; "
                "pass texts to pipe(), and Spark's DataFrames to brutus.spark.label()"
            )
        self._index = frame.index.to_flat_index()
        levels = [name for name in frame.index.names if name is not None and name not in frame]
        self._frame = (frame.reset_index(levels) if levels else frame).reset_index(drop=True)
        self._text = self._column(text, "text=")
        self._id = self._column(id, "id=") if id is not None else self._default(["id"])
        self._date = self._column(date, "date=") if date is not None else self._default(DATE_FIELDS)
        if keep is None:
            in_table = {self._text} | ({self._date} & {"date"}) | ({self._id} & {"doc_id"})
            self._kept = [self._column(name, "") for name in self._frame if name not in in_table]
        else:
            names = [keep] if isinstance(keep, str) else keep
            self._kept = [self._column(name, "keep=") for name in names]

    def documents(self) -> list[Document]:
        """A missing text is an empty one. With no column of ids, the index gives them."""
        ids = _strings(self._index.to_series() if self._id is None else self._frame[self._id])
        dates = [None] * len(ids) if self._date is None else _strings(self._frame[self._date])
        column = self._frame[self._text]
        texts = column.astype(object).where(column.notna(), "").tolist()
        for id, text in zip(ids, texts, strict=True):
            if not isinstance(text, str):
                raise TypeError(f"the {self._text} of row {id} is {text!r:.40}, not a string")
        rows = enumerate(zip(ids, texts, dates, strict=True))
        return [Document(IN_MEMORY, n, id or "", text, date) for n, (id, text, date) in rows]

    def beside(self, table: pa.Table) -> pd.DataFrame:
        """The table's rows, each followed by its document's kept columns with their own types."""
        import pandas as pd

        kept = self._frame[self._kept].take(table["doc_index"].to_numpy()).reset_index(drop=True)
        names = [str(name) for name in self._kept]
        free = zip(self._kept, names, free_names(names, table.column_names), strict=True)
        kept.columns = [given if new == name else new for given, name, new in free]
        return pd.concat([to_pandas(table), kept], axis=1)

    def _column(self, name: Hashable, argument: str) -> Hashable:
        columns = list(self._frame)
        if name not in columns:
            raise SettingsError(describe_missing(str(name), argument, list(map(str, columns))))
        if columns.count(name) > 1:
            raise SettingsError(f"two columns are named `{name}`; rename one")
        return name

    def _default(self, names: Sequence[str]) -> Hashable | None:
        found = (c for name in names for c in self._frame if str(c).strip().lower() == name)
        return next((self._column(column, "") for column in found), None)


def _strings(column: pd.Series) -> list[str | None]:
    """Whole numbers are spelt as such even where a missing value has made them floats."""
    spelt = column.convert_dtypes().astype("string")
    return [text if isinstance(text, str) else None for text in spelt]


def to_pandas(table: pa.Table) -> pd.DataFrame:
    return table.to_pandas(maps_as_pydicts="strict")


def read_table(uri: storage.Location) -> pd.DataFrame:
    """An exported table as a DataFrame, the same from CSV as from Parquet.

    Unlike `pandas.read_csv`, it gives lists as lists, and keeps an id "007" or a name "NA".
    """
    import pyarrow.parquet as pq

    source = storage.normalize(uri)
    with storage.open_read(source) as stream:
        is_parquet = stream.read(4) == b"PAR1"
        stream.seek(0)
        try:
            return to_pandas(
                pq.ParquetFile(stream).read() if is_parquet else _read_csv(stream, source)
            )
        except (pa.ArrowException, msgspec.DecodeError, csv.Error) as error:
            raise InputError(source, None, f"this is not a whole table: {error}") from error


def _read_csv(stream: BinaryIO, source: str) -> pa.Table:
    names = next(csv.reader([stream.readline().decode("utf-8-sig", "replace")]), [])
    if "roleset" not in names:
        cause = "this is not a table as Brutus writes it, in UTF-8 with commas and a header first"
        raise InputError(source, 1, cause)
    known = Layout(
        "arguments" if "role" in names and "arg0_heads" not in names else "propositions"
    ).schema
    types = {name: known.field(name).type if name in known.names else pa.string() for name in names}
    stream.seek(0)
    table = pyarrow.csv.read_csv(
        stream,
        pyarrow.csv.ReadOptions(block_size=2**26),  # a row must fit in a block
        pyarrow.csv.ParseOptions(newlines_in_values=True),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
            quoted_strings_can_be_null=False,
        ),
    )
    table = table.filter(table["roleset"].is_valid())  # a spreadsheet saves its empty rows too
    columns = [_typed(table[name], types[name]) for name in names]
    return pa.table(columns, _typed(pa.array(names), pa.string()).to_pylist())


def _typed(cells: pa.ChunkedArray, kind: pa.DataType) -> pa.ChunkedArray:
    """The values that `write_csv` made these cells from."""
    if pa.types.is_map(kind):
        return pa.array([msgspec.json.decode(cell or "{}") for cell in cells.to_pylist()], kind)
    cells = pc.replace_substring_regex(cells, f"^'({FORMULA})", r"\1", max_replacements=1)
    if pa.types.is_string(kind):
        return cells
    cells = pc.if_else(pc.equal(cells, ""), None, cells)  # some programs quote every cell
    return pc.split_pattern(cells, LIST_SEPARATOR) if pa.types.is_list(kind) else cells.cast(kind)
