"""Hand one of the Spark jobs to spark-submit, with the Python that runs Brutus.

Unless the master is local, the package and its bundled models are shipped to the executors.
"""

import os
import signal
import subprocess
import sys
import tempfile
import zipfile
from argparse import REMAINDER, ArgumentParser, Namespace
from pathlib import Path

import brutus
from brutus.cli.main import run_job
from brutus.spark.installation import find_spark

JOBS = ("convert_treebank", "extract_features", "train_model", "label_corpus")

EPILOG = """\
examples:
  brutus submit label_corpus --input articles/ --output labelled/
  brutus submit --master spark://head:7077 --conf spark.executor.memory=4g \\
      label_corpus --input s3://news/2024 --output s3://news/labelled
  brutus submit label_corpus --help"""

_MASTER, _MODE = "spark.master", "spark.submit.deployMode"
_CLUSTER_DRIVER = """\
import os, sys
sys.path.insert(0, os.getcwd())  # where Spark has unpacked the package
from brutus.cli.main import run_job
raise SystemExit(run_job(sys.argv[1], sys.argv[2:]))
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = EPILOG
    add = parser.add_argument
    add("--master", metavar="URL", help="(default: spark-defaults.conf's, else every local core)")
    add("--deploy-mode", choices=("client", "cluster"), help="where the driver runs")
    add("--conf", action="append", default=[], metavar="KEY=VALUE", help="a Spark property")
    add("job", type=lambda name: Path(name).stem.replace("-", "_"), choices=JOBS)
    add("flags", nargs=REMAINDER, help="the job's own flags")


def run(arguments: Namespace) -> int:
    if {"-h", "--help"} & set(arguments.flags):
        return run_job(arguments.job, ["--help"])
    spark = find_spark()
    flags = {_MASTER: arguments.master, _MODE: arguments.deploy_mode}
    given = dict(setting.partition("=")[::2] for setting in arguments.conf)
    given |= {key: value for key, value in flags.items() if value}
    properties = spark.defaults() | given
    master = properties.get(_MASTER, "local" if spark.is_plain() else "")
    variables = {"PYSPARK_PYTHON": sys.executable, **os.environ, **spark.variables}
    with tempfile.TemporaryDirectory(prefix="brutus-") as folder:
        if master.partition("[")[0] == "local":
            # The JVM only hands out tasks, so its optimising compiler would waste the cores.
            variables.setdefault("SPARK_SUBMIT_OPTS", "-XX:TieredStopAtLevel=1")
        else:
            # Spark unpacks an archive in the folder that its Python workers import from.
            archives = [properties.get("spark.archives"), f"{_pack(Path(folder))}#brutus"]
            given["spark.archives"] = ",".join(filter(None, archives))
        if properties.get(_MODE) == "cluster":
            variables.pop("PYSPARK_DRIVER_PYTHON", None)  # it would name a path on this machine
            script = Path(folder, "job.py")
            script.write_text(_CLUSTER_DRIVER)
        else:
            variables["PYSPARK_DRIVER_PYTHON"], script = sys.executable, Path(__file__)
            # A platform's spark.pyspark.python would otherwise win over the variable.
            given.setdefault("spark.pyspark.driver.python", sys.executable)
        options = [word for key, value in given.items() for word in ("--conf", f"{key}={value}")]
        command = [spark.program, *options, str(script), arguments.job, *arguments.flags]
        return _wait_for(command, variables)


def _pack(folder: Path) -> Path:
    package, path = Path(brutus.__file__).parent, folder / "brutus.zip"
    with zipfile.ZipFile(path, "w", strict_timestamps=False) as archive:
        for file in sorted(package.rglob("*")):
            if file.is_file() and file.suffix != ".pyc":  # Numba's compiled kernels go too
                archive.write(file, file.relative_to(package))
    return path


def _wait_for(command: list[str], variables: dict[str, str]) -> int:
    with subprocess.Popen(command, env=variables) as job:
        signal.signal(signal.SIGTERM, lambda *_: job.terminate())  # as a scheduler stops us
        status = job.wait()
    return status if status >= 0 else 128 - status


if __name__ == "__main__":  # spark-submit runs this very file, which every install has
    raise SystemExit(run_job(sys.argv[1], sys.argv[2:]))
