"""The three training jobs on a Spark cluster."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from brutus.core.settings.training_jobs import FolderSettings, TrainSettings
from brutus.spark.maxent import fit_on_cluster
from brutus.spark.session import count_cores, job_session
from brutus.spark.tasks import run_tasks
from brutus.training.jobs.model_job import train_model
from brutus.training.jobs.shards import Executor, Report

Group = TypeVar("Group", bound=FolderSettings)


def run_in_shares(job: Callable[[Group, Executor], Report], settings: Group) -> Report:
    """Run a job with each of its shares as a task, which reads and writes its own files."""
    with job_session(job.__name__) as spark:
        return job(settings, Executor(partial(run_tasks, spark), count_cores(spark)))


def run_train_model(settings: TrainSettings) -> str:
    if settings.engine == "driver":
        return train_model(settings)
    with job_session("train_model") as spark:
        return train_model(settings, partial(fit_on_cluster, spark))
