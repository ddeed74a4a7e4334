"""The entry point of the `brutus` command and of every file in `jobs/`."""

import atexit
import gc
import importlib
import io
import logging
import os
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence

import brutus
from brutus.core.errors import BrutusError, SettingsError

COMMANDS = {
    "label": "label text or parser output on this machine",
    "export": "turn stored records into a table with a row per proposition",
    "sample": "draw a random sample of propositions, for a person to judge",
    "explain": "show why a sentence got its labels",
    "evaluate": "score a model against gold annotation, or a judged sample",
    "submit": "hand one of the Spark jobs to spark-submit",
    "train-parser": "train the built-in parser",
    "build-models": "rebuild the bundled models from the open corpora",
}

EXAMPLES = """\
examples:
  echo "Crews shut the roads." | brutus label
  brutus label articles.jsonl --output propositions.csv
  brutus submit label_corpus --input s3://news/2024 --output s3://news/labelled
  brutus export s3://news/labelled --output propositions.parquet

`brutus COMMAND --help` describes a command."""

# A shell gives a process that a signal ended the status 128 + the signal's number.
INTERRUPTED, PIPE_CLOSED = 130, 141

_OBJECTS_PER_COLLECTION = 100_000  # Python's default is 700


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. Only that command's module is imported, so that it starts quickly."""
    words = list(sys.argv[1:] if argv is None else argv)
    parser = ArgumentParser(
        prog="brutus",
        description="Find who did what to whom in English text.",
        epilog=EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"brutus {brutus.__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    command = parser.parse_args(words[:1] or ["--help"]).command
    return _run(command.replace("-", "_"), f"brutus {command}", words[1:])


def run_job(name: str, argv: Sequence[str] | None = None) -> int:
    """Run a Spark job, such as `label_corpus`, with the arguments that spark-submit passed on."""
    return _run(name, f"{name}.py", argv)


def _run(module: str, program: str, argv: Sequence[str] | None) -> int:
    _spare_the_collector()
    command = importlib.import_module(f"brutus.cli.{module}")
    parser = ArgumentParser(
        prog=program, description=command.__doc__, formatter_class=RawDescriptionHelpFormatter
    )
    command.add_arguments(parser)
    arguments = parser.parse_args(argv)
    _set_up_streams()
    try:
        status: int = command.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes stdout again at exit, and would report the closed pipe there.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except KeyboardInterrupt:
        return INTERRUPTED
    except (BrutusError, OSError) as error:
        print(f"{program}: {error}", file=sys.stderr)
        return 2 if isinstance(error, SettingsError) else 1
    return status


def _spare_the_collector() -> None:
    """Scanning the objects that imports leave, as they come and at exit, is a third of a start."""
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)


def _set_up_streams() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("brutus").setLevel(logging.INFO)
