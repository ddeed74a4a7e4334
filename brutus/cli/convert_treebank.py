"""Turn Penn trees and PropBank into a converted treebank: CCG derivations with roles."""

from argparse import ArgumentParser, Namespace

from brutus.cli.training_flags import add_job_arguments, add_reject_limit, job_settings
from brutus.core.settings.training_jobs import ConvertSettings


def add_arguments(parser: ArgumentParser) -> None:
    add_job_arguments(parser, "Penn trees, or .gold_skel or .gold_conll files", "the treebank")
    add = parser.add_argument
    add("--propbank", metavar="URI", help="the trees' roles: skeletons, .prop files or prop.txt")
    add("--dependencies", metavar="URI", help="dependency trees; gives skeletons their words")
    add_reject_limit(parser)


def run(arguments: Namespace) -> int:
    from brutus.spark.session import job_session
    from brutus.spark.tasks import SparkCluster
    from brutus.training.jobs.conversion import convert_treebank

    settings = job_settings(ConvertSettings, arguments)
    with job_session("convert_treebank") as spark:
        print(convert_treebank(settings, SparkCluster(spark)))
    return 0
