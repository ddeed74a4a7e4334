"""Label a collection into a folder, on Spark.

The same command again labels only what is new, changed or unfinished.
"""

import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, get_args

from brutus.core.errors import BrutusError
from brutus.core.settings.loading import load_settings
from brutus.core.settings.reading import add_read_arguments
from brutus.core.settings.running import OutputFormat, RunSettings

if TYPE_CHECKING:
    from brutus.corpus.summary import Summary

# 1 is left to spark-submit, which gives it for its own failures and for any crash.
REFUSED, NO_INPUT, FAILED, INPUT_CHANGED, BAD_INPUT, ROWS_LOST = range(2, 8)

EPILOG = """\
examples:
  spark-submit jobs/label_corpus.py --input articles/ --output labelled/
  brutus submit label_corpus --input 's3://news/2024-*' --output s3://news/labelled --dry-run

exit status:
  0  success
  1  spark-submit failed, or the job crashed; run again
  2  refused: flags, model, output folder or access must be put right
  3  the input matches nothing
  4  storage, Spark or the labeler failed; run again
  5  an input changed during the run; run again
  6  more rejects than --max-rejected, or an emptied input; the good rows are published
  7  a part is lost, and its input is gone"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = EPILOG
    add = parser.add_argument
    add("--input", metavar="URI", help="a file, folder or glob, local or under s3://")
    add("--output", metavar="URI", help="the folder for the parts")
    add("--trees", metavar="URI", help="CFG trees of the input's derivations")
    add("--dependencies", metavar="URI", help="dependency trees of the input's derivations")
    add("--model", help="a bundled name, folder or URI (default: ccg for derivations, else news)")
    add("--format", choices=get_args(OutputFormat), help="of the parts (default: parquet)")
    add("--max-rejected", metavar="N|P%", help="the most rejects of a successful run (default: 0)")
    for flag, purpose in {
        "--prune": "on success, drop the rows of inputs that are no longer listed",
        "--overwrite": "label everything again, and on success replace the old parts",
        "--dry-run": "print what would be labelled and its cost, and change nothing",
    }.items():
        add(flag, action="store_true", default=None, help=purpose)
    add("--unit-megabytes", type=float, metavar="MB", help="the most input per part (default: 4)")
    add("--config", metavar="FILE", help="a YAML file of these settings; flags win over it")
    add_read_arguments(parser)


def run(arguments: Namespace) -> int:
    from brutus.corpus.summary import IncompleteError
    from brutus.spark.corpus import run_settings, separate_stderr
    from brutus.spark.session import job_session

    flags = {name: getattr(arguments, name) for name in RunSettings.__struct_fields__}
    settings = load_settings(RunSettings, arguments.config, flags)
    with separate_stderr():
        try:
            with job_session("label_corpus") as spark:
                print(run_settings(spark, settings))
        except IncompleteError as error:
            print(error.summary)
            return _shortfall(error.summary)
        except BrutusError as error:
            print(f"label_corpus.py: {error}", file=sys.stderr)
            return _status(error)
    return 0


def _shortfall(summary: Summary) -> int:
    if summary.has_new_loss:
        return ROWS_LOST
    if summary.emptied or (summary.too_many_rejects and not summary.retry_may_help):
        return BAD_INPUT
    return INPUT_CHANGED if summary.changed else FAILED


def _status(error: BrutusError) -> int:
    from brutus.corpus.sources import NoInputError
    from brutus.spark.failures import ClusterError
    from brutus.storage import AccessError, StorageError

    if isinstance(error, NoInputError):
        return NO_INPUT
    if isinstance(error, StorageError | ClusterError) and not isinstance(error, AccessError):
        return FAILED
    return REFUSED
