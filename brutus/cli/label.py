"""Label text or parser output on this machine, into any output format.

A document that cannot be read is reported on standard error, the rest are still labelled, and
the exit status is then 1.
"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from brutus import storage
from brutus.cli.output import (
    add_output_arguments,
    add_refining_arguments,
    check_output,
    chosen_format,
    in_small_batches,
    open_output,
    write_output,
)
from brutus.core.errors import BrutusError, InputError, SettingsError
from brutus.core.settings.loading import load_settings
from brutus.core.settings.reading import ReadSettings, add_read_arguments, read_flags

if TYPE_CHECKING:
    from brutus.formats.output.table import TableName
    from brutus.pipeline.labelled import Labelled

EXAMPLES = """\
examples:
  echo "Crews shut the roads." | brutus label
  brutus label articles.jsonl --output propositions.csv
  brutus label articles.jsonl --aliases actors.csv --dedupe --output articles.html
  brutus label archive/ --text-field body --keep desk --output records.jsonl
  brutus label sentences.txt --input-format lines --presplit --output srl.json"""

_OF_VERBS = ("allennlp", "conll05")  # formats with no place for nouns and adjectives
_MOST_BYTES_COUNTED = 2**27  # beyond this, the progress bar's total is not worth a second read


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="a path, folder or glob, local or under s3://; - or none for standard input",
    )
    parser.add_argument(
        "--model", help="news, ccg, a folder or a URI (default: ccg for derivations, else news)"
    )
    parser.add_argument(
        "--workers", type=int, metavar="N", help="processes for large input (default: all cores)"
    )
    parser.add_argument("--trees", metavar="URI", help="Penn trees of the input's derivations")
    parser.add_argument("--dependencies", metavar="URI", help="dependency parses of the same")
    add_read_arguments(parser)
    add_output_arguments(parser, "text")
    add_refining_arguments(parser)


def run(arguments: Namespace) -> int:
    settings = load_settings(ReadSettings, None, read_flags(arguments))
    if arguments.workers is not None and arguments.workers < 1:
        raise SettingsError("--workers must be 1 or more")
    format = chosen_format(arguments, "text")
    table: TableName = arguments.table or "propositions"
    uris = arguments.files or ["-"]
    files = [file for uri in uris if uri != "-" for file in _listed(uri)]
    companions = arguments.trees, arguments.dependencies
    others = [arguments.aliases, *companions, "/dev/stdin" if "-" in uris else None]
    check_output(arguments.output, [*others, *(file.uri for file in files)])

    from brutus.formats.documents.sources import read_uri
    from brutus.formats.output.refining import Refiner
    from brutus.formats.output.reprints import without_reprints
    from brutus.formats.output.table import Layout
    from brutus.pipeline.options import Options
    from brutus.pipeline.pool import label_in_pool

    refiner = Refiner(arguments.aliases, arguments.min_confidence, table)
    if "-" in uris and sys.stdin.isatty():
        print("Type the text, then Ctrl-D on a line of its own.", file=sys.stderr)
    counted = sys.stderr.isatty() and "-" not in uris and not arguments.dedupe
    tally = _Tally(_count_entries(files, settings) if counted else None)
    entries = (entry for uri in uris for entry in read_uri(uri, settings, *companions))
    predicates = "verbs" if format in _OF_VERBS else settings.predicates
    labelled = label_in_pool(
        without_reprints(entries) if arguments.dedupe else entries,
        arguments.model,
        Options(settings.presplit, predicates, keep_parses=format == "html"),
        workers=arguments.workers,
    )
    small = in_small_batches((batch.records, batch.sentences) for batch in tally.follow(labelled))
    batches = ((refiner.refine(records), parses) for records, parses in small)
    with open_output(arguments.output) as stream:
        layout = Layout(table, arguments.text, settings.keep)
        write_output(batches, stream, format, layout, arguments.frames)
        if arguments.output and tally.rejects and not tally.documents:
            # A mistyped --text-field must not put an empty file in place of yesterday's result.
            raise BrutusError(f"every document was rejected, so {arguments.output} was not written")
    refiner.report()
    return tally.conclude()


def _listed(uri: str) -> list[storage.File]:
    """An input's files, so that a mistyped name stops the command before any work is done."""
    if files := storage.list_files(uri):
        return files
    advice = "to label text itself, pipe it in with echo" if " " in uri else "check the path"
    raise InputError(uri, None, f"no file is there; {advice}")


def _count_entries(files: Sequence[storage.File], settings: ReadSettings) -> int | None:
    from brutus.formats.documents.collection import entry_sizes

    if not 0 < sum(file.size for file in files) <= _MOST_BYTES_COUNTED:
        return None
    count = 0
    for file in files:
        with storage.open_read(file) as stream:
            count += sum(1 for _ in entry_sizes(stream, file.uri, settings))
    return count


class _Tally:
    """Reports progress and rejects on standard error."""

    def __init__(self, total: int | None) -> None:
        self.total = total
        self.documents = self.rejects = self.no_parses = 0

    def follow(self, batches: Iterable[Labelled]) -> Iterator[Labelled]:
        from tqdm import tqdm

        # With disable=None, tqdm draws only on a terminal.
        with tqdm(total=self.total, unit=" documents", leave=False, disable=None) as bar:
            for batch in batches:
                self.documents += batch.documents
                self.rejects += len(batch.rejects)
                self.no_parses += batch.no_parses
                bar.update(batch.documents + len(batch.rejects) + batch.no_parses)
                bar.clear()
                for reject in batch.rejects:
                    print(InputError(reject.source, reject.line, reject.cause), file=sys.stderr)
                yield batch
                sys.stdout.flush()
                bar.refresh()

    def conclude(self) -> int:
        if self.rejects or self.no_parses:
            counts = f"documents labelled: {self.documents:,}; rejected: {self.rejects:,}"
            unparsed = f"; marked by their parser as having no parse: {self.no_parses:,}"
            print(f"brutus label: {counts}{unparsed * (self.no_parses > 0)}", file=sys.stderr)
        return 1 if self.rejects else 0
