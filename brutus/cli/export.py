"""Turn stored records into a table with a row per proposition, or into another format.

Nothing is labelled again, and no Spark is needed.
"""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from pathlib import PurePath

from brutus.cli.output import FORMATS, add_output_arguments, write_output
from brutus.core.errors import SettingsError

EXAMPLES = """\
examples:
  brutus export labelled --output propositions.parquet
  brutus export s3://news/labelled --no-text > shareable.csv
  brutus export labelled --format allennlp > srl.json"""

SUFFIXES = {
    ".csv": "csv",
    ".parquet": "parquet",
    ".txt": "text",
    ".jsonl": "jsonl",
    ".json": "allennlp",
    ".props": "conll05",
    ".conllup": "conllup",
    ".html": "html",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    parser.add_argument(
        "records",
        metavar="RECORDS",
        help="the output folder of label_corpus, or files of records in Parquet or JSON Lines",
    )
    parser.add_argument("--output", metavar="FILE", help="local or s3:// (default: stdout)")
    add_output_arguments(parser, [*FORMATS, "parquet"], "by the name of --output, else csv")


def run(arguments: Namespace) -> int:
    from brutus import storage
    from brutus.formats.output.stored import find_records, read_stored

    output = arguments.output
    format = arguments.format or _format_of(output)
    if format == "parquet" and not output and sys.stdout.isatty():
        raise SettingsError("Parquet is not for a terminal; pass --output FILE.parquet")
    files = find_records(arguments.records)
    if output:
        target, folder = storage.normalize(output), storage.normalize(arguments.records)
        if target.startswith(f"{folder}/") or target in (file.uri for file in files):
            raise SettingsError(f"--output {output} lies among the records; write it elsewhere")
    with storage.open_write(output) if output else nullcontext(sys.stdout.buffer) as stream:
        batches = ((batch, ()) for batch in read_stored(files))
        write_output(batches, stream, format, arguments.text, arguments.frames)
    return 0


def _format_of(output: str | None) -> str:
    suffix = PurePath(output).suffix.lower() if output else ".csv"
    if suffix not in SUFFIXES:
        raise SettingsError(f"--output {output}: pass --format, or end it with .csv or .parquet")
    return SUFFIXES[suffix]
