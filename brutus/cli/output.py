"""The output flags and formats that `brutus label` and `brutus export` share."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import chain, islice
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, BinaryIO

from brutus import storage
from brutus.core.errors import SettingsError

if TYPE_CHECKING:
    import pyarrow as pa

    from brutus.core.sentences import Sentence
    from brutus.formats.output.table import Layout

    Parsed = tuple[pa.RecordBatch, Sequence[Sentence]]  # records, and their parses if kept

SUFFIXES = {
    ".txt": "text",
    ".jsonl": "jsonl",
    ".csv": "csv",
    ".parquet": "parquet",
    ".json": "allennlp",
    ".props": "conll05",
    ".conllup": "conllup",
    ".html": "html",
}
FORMATS = tuple(SUFFIXES.values())
TABLE_FORMATS = ("csv", "parquet")


def add_output_arguments(parser: ArgumentParser, default: str) -> None:
    group = parser.add_argument_group("the output")
    group.add_argument(
        "--output",
        type=lambda name: None if name == "-" else name,
        metavar="FILE",
        help="local or s3:// (default: stdout)",
    )
    group.add_argument(
        "--format", choices=FORMATS, help=f"(default: by the suffix of --output, else {default})"
    )
    group.add_argument(
        "--table",
        choices=("propositions", "arguments"),
        help="what a row of csv or parquet is (default: propositions)",
    )
    group.add_argument(
        "--no-text",
        dest="text",
        action="store_false",
        help="leave the documents' text out of the table, and keep the head lemmas and names",
    )
    group.add_argument(
        "--frames",
        metavar="DIR",
        help="a clone of PropBank's frame files, to gloss each role in text and html",
    )


def add_refining_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("what is counted")
    group.add_argument(
        "--aliases",
        metavar="FILE",
        help="a spreadsheet with the columns alias and name, to merge names across documents",
    )
    group.add_argument(
        "--dedupe",
        action="store_true",
        help="keep the earliest of stories that are nearly the same",
    )
    group.add_argument(
        "--min-confidence",
        type=float,
        metavar="P",
        help="drop the rows whose confidence is under P, such as 0.8, and doubtful modifiers",
    )


def chosen_format(arguments: Namespace, default: str) -> str:
    """The format, once the flags are known to suit it."""
    format: str = arguments.format or ("csv" if arguments.table else default)
    if arguments.output and not arguments.format:
        suffix = PurePath(arguments.output).suffix.lower()
        if suffix not in SUFFIXES:
            advice = f"pass --format, or end it with one of {' '.join(SUFFIXES)}"
            raise SettingsError(f"--output {arguments.output}: {advice}")
        format = SUFFIXES[suffix]
    if format == "parquet" and not arguments.output and sys.stdout.isatty():
        raise SettingsError("Parquet is not for a terminal; pass --output FILE.parquet")
    if not arguments.text and format not in TABLE_FORMATS:
        raise SettingsError(f"--no-text is for the proposition table; {format} is made of the text")
    if arguments.table and format not in TABLE_FORMATS:
        raise SettingsError(f"--table is for the formats csv and parquet, not {format}")
    if arguments.frames and format not in ("text", "html"):
        raise SettingsError(f"--frames glosses the formats text and html, not {format}")
    return format


def check_output(output: str | None, inputs: Iterable[str | None]) -> None:
    """Refuse an `--output` that is a folder, or one of the inputs under any name."""
    if not output:
        return
    target = storage.normalize(output)
    if Path(target).is_dir():
        raise SettingsError(f"--output {output} is a folder; name a file")
    is_local_file = Path(target).exists()
    for uri in map(storage.normalize, filter(None, inputs)):
        if uri == target or (is_local_file and Path(uri).exists() and Path(uri).samefile(target)):
            raise SettingsError(f"--output {output} is also an input; write it elsewhere")


def open_output(output: str | None) -> AbstractContextManager[BinaryIO]:
    return storage.open_write(output) if output else nullcontext(sys.stdout.buffer)


def in_small_batches(batches: Iterable[Parsed]) -> Iterator[Parsed]:
    """A few megabytes at a time, however large a document is."""
    from brutus.formats.output.records import small_batches

    for records, parses in batches:
        first = 0
        for some in small_batches([records]):
            yield some, parses[first : first + len(some)]
            first += len(some)


def write_output(
    batches: Iterable[Parsed],
    stream: BinaryIO,
    format: str,
    layout: Layout,
    frames: str | None = None,
) -> None:
    from brutus.formats.output import allennlp, cells, conll05, conllup, records, table
    from brutus.viewer import glosses, terminal

    meanings = glosses.Glosses(frames) if frames else None
    # A missing model or unreadable input shows with the first batch: write no header before it.
    rest = in_small_batches(batches)
    batches = chain(list(islice(rest, 1)), rest)
    arrow = (batch for batch, _ in batches)
    rows = (row for batch in arrow for row in records.record_dicts(batch))
    match format:
        case "text":
            colour = stream.isatty() and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"
            terminal.write_text(rows, stream, colour, meanings)
        case "jsonl":
            records.write_jsonl(arrow, stream)
        case "csv":
            cells.write_csv(layout.batches(arrow), layout.schema, stream)
        case "parquet":
            version = {"brutus.table_format": str(table.TABLE_FORMAT_VERSION)}
            schema = layout.schema.with_metadata(version)
            records.write_parquet(layout.batches(arrow), stream, schema)
        case "allennlp":
            allennlp.write_allennlp(rows, stream)
        case "conll05":
            conll05.write_conll05(rows, stream)
        case "conllup":
            conllup.write_conllup(rows, stream)
        case "html":
            from brutus.viewer import page

            page.write_page(batches, stream, meanings)
