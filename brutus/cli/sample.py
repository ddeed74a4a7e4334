"""Draw a random sample of propositions, as a spreadsheet for a person to judge.

Put yes or no in each row's column `right`, and `brutus evaluate --judged` gives the precision.
"""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from brutus.cli.export import add_records_arguments, records_of
from brutus.cli.output import open_output
from brutus.core.errors import InputError, SettingsError

EXAMPLES = """\
examples:
  brutus sample labelled -n 200 --output check.csv
  brutus sample labelled --rolesets attack.01,kill.01 --factuality asserted --output check.csv
  brutus evaluate --judged check.csv"""

MOST_ROWS = 10_000
FACTUALITIES = ("asserted", "denied", "future", "uncertain")


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    add = parser.add_argument
    add("-n", type=int, default=200, help=f"rows, up to {MOST_ROWS:,} (default: 200)")
    add("--seed", type=int, default=0, metavar="S", help="another seed gives another sample")
    add(
        "--rolesets",
        type=_listed,
        default=[],
        metavar="A,B",
        help="only these, such as attack.01; `attack` means each of its senses",
    )
    add(
        "--factuality",
        type=_listed,
        default=[],
        metavar="A,B",
        help=f"only these, of {', '.join(FACTUALITIES)}",
    )
    add("--output", metavar="FILE", help="a .csv file, local or s3:// (default: stdout)")
    add_records_arguments(parser)


def _listed(text: str) -> list[str]:
    return ["_".join(item.lower().split()) for item in text.split(",") if item.strip()]


def run(arguments: Namespace) -> int:
    from brutus.evaluation.samples import draw_sample, write_sample

    if not 1 <= arguments.n <= MOST_ROWS:
        raise SettingsError(f"-n must be from 1 to {MOST_ROWS:,}")
    if arguments.seed < 0:
        raise SettingsError("--seed must be 0 or more")
    if not set(arguments.factuality) <= set(FACTUALITIES):
        raise SettingsError(f"--factuality takes {', '.join(FACTUALITIES)}")
    if arguments.output:
        _check_replaceable(arguments.output)
    filters = arguments.rolesets, arguments.factuality
    sample, population = draw_sample(records_of(arguments), arguments.n, arguments.seed, *filters)
    if not sample:
        wanted = " and ".join(" or ".join(names) for names in filters if names)
        cause = f"no proposition there is {wanted}" if wanted else "there are no propositions"
        raise InputError(arguments.records, None, f"{cause}, so there is nothing to sample")
    with open_output(arguments.output) as stream:
        write_sample(sample, stream)
    print(
        f"Drew {len(sample):,} of {population:,} propositions. Put yes or no in the column "
        f"`right`, then run: brutus evaluate --judged {arguments.output or 'FILE'}",
        file=sys.stderr,
    )
    return 0


def _check_replaceable(output: str) -> None:
    """Judging takes hours, so only a sample that nobody has written in is written over."""
    from brutus import storage
    from brutus.formats.sheets import read_sheet

    if not output.lower().endswith(".csv"):
        raise SettingsError(f"--output {output}: the sample is CSV, so end its name with .csv")
    file = storage.stat(output)
    if file is None or not file.size:
        return
    with suppress(InputError):
        rows = read_sheet(output, ["right"], errors="replace")
        if not any(row.cells["right"] or row.cells.get("note") for row in rows):
            return
    raise SettingsError(f"--output {output} may hold judgments; move it, or write elsewhere")
