"""The output formats that `brutus label` and `brutus export` share."""

from __future__ import annotations

import os
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest
from typing import TYPE_CHECKING, BinaryIO

from brutus.core.errors import SettingsError

if TYPE_CHECKING:
    import pyarrow as pa

    from brutus.core.sentences import Sentence

FORMATS = ("text", "jsonl", "csv", "allennlp", "conll05", "conllup", "html")


def add_output_arguments(parser: ArgumentParser, formats: Sequence[str], default: str) -> None:
    group = parser.add_argument_group("the output")
    group.add_argument("--format", choices=formats, help=f"(default: {default})")
    group.add_argument(
        "--no-text",
        dest="text",
        action="store_false",
        help="leave the documents' text out of the proposition table, and keep the head lemmas",
    )
    group.add_argument(
        "--frames",
        metavar="DIR",
        help="a clone of PropBank's frame files, to gloss each role in text and html",
    )


def write_output(
    batches: Iterable[tuple[pa.RecordBatch, Sequence[Sentence]]],
    stream: BinaryIO,
    format: str,
    text: bool,
    frames: str | None,
) -> None:
    """Write batches of records, each with its parses if they were kept."""
    from brutus.formats.output import allennlp, conll05, conllup, records, table
    from brutus.viewer import glosses, page, terminal

    if not text and format not in ("csv", "parquet"):
        raise SettingsError(f"--no-text is for the proposition table; {format} is made of the text")
    if frames and format not in ("text", "html"):
        raise SettingsError(f"--frames glosses the formats text and html, not {format}")
    meanings = glosses.Glosses(frames) if frames else None
    # A missing model or unreadable input shows with the first batch: write no header before it.
    rest = iter(batches)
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
            table.write_table_csv(arrow, stream, text)
        case "parquet":
            table.write_table_parquet(arrow, stream, text)
        case "allennlp":
            allennlp.write_allennlp(rows, stream)
        case "conll05":
            conll05.write_conll05(rows, stream)
        case "conllup":
            conllup.write_conllup(rows, stream)
        case "html":
            sentences = (
                (row, parse.derivation if parse else None)
                for batch, parses in batches
                for row, parse in zip_longest(records.record_dicts(batch), parses)
            )
            page.write_page(sentences, stream, meanings)
