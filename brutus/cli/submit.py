"""Hand one of the Spark jobs to spark-submit, with the Python that runs Brutus.

Unless the master is local, the package and its bundled models are shipped to the executors.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import zipfile
from argparse import REMAINDER, ArgumentParser, Namespace
from pathlib import Path

import brutus
from brutus.cli.main import run_job
from brutus.core.errors import SettingsError

JOBS = ("convert_treebank", "extract_features", "train_model", "label_corpus")

EPILOG = """\
examples:
  brutus submit label_corpus --input articles/ --output labelled/
  brutus submit --master spark://head:7077 --conf spark.executor.memory=4g \\
      label_corpus --input s3://news/2024 --output s3://news/labelled
  brutus submit label_corpus --help"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = EPILOG
    add = parser.add_argument
    add("--master", metavar="URL", help="Spark's master (default: Spark's own, every local core)")
    add("--conf", action="append", default=[], metavar="KEY=VALUE", help="a Spark property")
    add("job", type=lambda name: Path(name).stem.replace("-", "_"), choices=JOBS)
    add("flags", nargs=REMAINDER, help="the job's own flags")


def run(arguments: Namespace) -> int:
    if {"-h", "--help"} & set(arguments.flags):
        return run_job(arguments.job, ["--help"])
    if not (os.environ.get("JAVA_HOME") or shutil.which("java")):
        raise SettingsError("Spark needs Java 17 or later: install it, or set JAVA_HOME")
    properties = dict(setting.partition("=")[::2] for setting in arguments.conf)
    if arguments.master:
        properties["spark.master"] = arguments.master
    with tempfile.TemporaryDirectory(prefix="brutus-") as folder:
        is_local = properties.get("spark.master", "local").partition("[")[0] == "local"
        if not is_local:
            # Spark unpacks an archive in the folder that its Python workers import from.
            archives = [properties.get("spark.archives"), f"{_pack(Path(folder))}#brutus"]
            properties["spark.archives"] = ",".join(filter(None, archives))
        options = [
            word for key, value in properties.items() for word in ("--conf", f"{key}={value}")
        ]
        return _spark_submit([*options, __file__, arguments.job, *arguments.flags], is_local)


def _pack(folder: Path) -> Path:
    package, path = Path(brutus.__file__).parent, folder / "brutus.zip"
    with zipfile.ZipFile(path, "w", strict_timestamps=False) as archive:
        for file in sorted(package.rglob("*")):
            if file.is_file() and file.suffix != ".pyc":  # Numba's compiled kernels go too
                archive.write(file, file.relative_to(package))
    return path


def _spark_submit(words: list[str], is_local: bool) -> int:
    search = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    program = shutil.which("spark-submit", path=search)
    if program is None:
        raise SettingsError("spark-submit was not found: install pyspark, or put it on the PATH")
    variables = {
        "PYSPARK_PYTHON": sys.executable,
        **os.environ,
        "PYSPARK_DRIVER_PYTHON": sys.executable,
    }
    if is_local:  # the JVM only hands out tasks, so its optimising compiler would waste the cores
        variables.setdefault("SPARK_SUBMIT_OPTS", "-XX:TieredStopAtLevel=1")
    with subprocess.Popen([program, *words], env=variables) as job:
        signal.signal(signal.SIGTERM, lambda *_: job.terminate())  # as a scheduler stops us
        status = job.wait()
    return status if status >= 0 else 128 - status


if __name__ == "__main__":  # spark-submit runs this very file, which every install has
    raise SystemExit(run_job(sys.argv[1], sys.argv[2:]))
