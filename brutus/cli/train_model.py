"""Fit a model to feature records. --config chooses the feature groups and the priors."""

from argparse import ArgumentParser, Namespace
from functools import partial

from brutus.cli.training_flags import add_job_arguments, job_settings
from brutus.core.settings.training_jobs import TrainSettings


def add_arguments(parser: ArgumentParser) -> None:
    add_job_arguments(parser, "a folder from extract_features, or a parent of several", "the model")
    add = parser.add_argument
    add("--engine", choices=["driver", "spark"], help="scikit-learn (the default) or Spark ML")
    add("--frames", metavar="URI", help="PropBank's frame files, for verbs not seen in training")
    add("--parser", metavar="M", help="a model whose parser is copied in, to label raw text")


def run(arguments: Namespace) -> int:
    from brutus.spark.maxent import fit_on_cluster
    from brutus.spark.session import job_session
    from brutus.training.jobs.model_job import train_model

    settings = job_settings(TrainSettings, arguments)
    if settings.engine == "driver":
        print(train_model(settings))
    else:
        with job_session("train_model") as spark:
            print(train_model(settings, partial(fit_on_cluster, spark)))
    return 0
