"""The entry point of every Spark job. `brutus submit` hands this very file to `spark-submit`."""

import argparse
import importlib
import sys
from collections.abc import Sequence

from brutus.core.errors import BrutusError

JOBS = ("convert_treebank", "extract_features", "train_model", "label_corpus")
REFUSED = 2
FAILED = 4


def run_job(name: str, argv: Sequence[str] | None = None) -> int:
    """Run the command in `brutus.cli.NAME`, and give its exit status."""
    from brutus.spark.failures import ClusterError
    from brutus.storage import StorageError

    command = importlib.import_module(f"brutus.cli.{name}")
    parser = argparse.ArgumentParser(
        name, description=command.__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    command.add_arguments(parser)
    try:
        return int(command.run(parser.parse_args(argv)))
    except BrutusError as error:
        print(f"{name}: {error}", file=sys.stderr)
        return FAILED if isinstance(error, StorageError | ClusterError) else REFUSED


if __name__ == "__main__":
    sys.exit(run_job(sys.argv[1], sys.argv[2:]))
