"""Turn stored records into a table with a row per proposition, or into another format.

Nothing is labelled again, and no Spark is needed.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from brutus import storage
from brutus.cli.output import (
    TABLE_FORMATS,
    add_output_arguments,
    add_refining_arguments,
    check_output,
    chosen_format,
    open_output,
    write_output,
)
from brutus.core.errors import SettingsError

if TYPE_CHECKING:
    import pyarrow as pa

    from brutus.formats.output.table import TableName

EXAMPLES = """\
examples:
  brutus export labelled --output propositions.parquet
  brutus export labelled --aliases actors.csv --dedupe --output propositions.csv
  brutus export labelled --table arguments --min-confidence 0.8 --output arguments.csv
  brutus export s3://news/labelled --no-text > shareable.csv
  brutus export labelled --format allennlp > srl.json"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    add_output_arguments(parser, "csv")
    add_records_arguments(parser)


def add_records_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "records",
        metavar="RECORDS",
        help="the output folder of label_corpus, or files of records in Parquet or JSON Lines",
    )
    add_refining_arguments(parser)


def run(arguments: Namespace) -> int:
    from brutus.formats.output.stored import read_stored
    from brutus.formats.output.table import Layout, kept_fields

    format = chosen_format(arguments, "csv")
    table: TableName = arguments.table or "propositions"
    files = _files_of(arguments)
    records = _refined(files, arguments, table)
    has_kept_columns = format in TABLE_FORMATS and arguments.text
    kept = kept_fields(read_stored(files, ["meta"])) if has_kept_columns else []
    with open_output(arguments.output) as stream:
        batches = ((batch, ()) for batch in records)
        write_output(batches, stream, format, Layout(table, arguments.text, kept), arguments.frames)
    return 0


def records_of(arguments: Namespace) -> Iterator[pa.RecordBatch]:
    """The records that `add_records_arguments` asks for, once `--output` is known to be safe."""
    return _refined(_files_of(arguments), arguments, "propositions")


def _files_of(arguments: Namespace) -> list[storage.File]:
    from brutus.formats.output.stored import find_records

    files = find_records(arguments.records)
    if output := arguments.output:
        target, folder = storage.normalize(output), storage.normalize(arguments.records)
        if target.startswith(f"{folder}/"):
            raise SettingsError(f"--output {output} lies among the records; write it elsewhere")
    check_output(output, [arguments.aliases, *(file.uri for file in files)])
    return files


def _refined(
    files: Sequence[storage.File], arguments: Namespace, table: TableName
) -> Iterator[pa.RecordBatch]:
    from brutus.formats.output.refining import Refiner
    from brutus.formats.output.reprints import STORY_COLUMNS, Reprints
    from brutus.formats.output.stored import read_stored

    refiner = Refiner(arguments.aliases, arguments.min_confidence, table)
    records = read_stored(files)
    if arguments.dedupe:
        records = Reprints(read_stored(files, STORY_COLUMNS)).left_out_of(records)
    return refiner.batches(records)
