"""Turn converted treebanks into feature records, one for each verb, as Parquet."""

from argparse import ArgumentParser, Namespace

from brutus.cli.training_flags import add_job_arguments, add_reject_limit, job_settings
from brutus.core.settings.training_jobs import ExtractSettings


def add_arguments(parser: ArgumentParser) -> None:
    add_job_arguments(parser, "converted treebanks, or a converted CCGbank", "the records")
    add = parser.add_argument
    add("--trees", metavar="URI", help="Penn trees, in files named like the input's")
    add("--dependencies", metavar="URI", help="dependency trees, in files named like the input's")
    add("--parser", metavar="M", help="use this model's parses, and store its encoder's scores")
    add_reject_limit(parser)


def run(arguments: Namespace) -> int:
    from brutus.spark.session import job_session
    from brutus.spark.tasks import SparkCluster
    from brutus.training.jobs.extraction import extract_features

    settings = job_settings(ExtractSettings, arguments)
    with job_session("extract_features") as spark:
        print(extract_features(settings, SparkCluster(spark)))
    return 0
