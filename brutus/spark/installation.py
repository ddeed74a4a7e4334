"""Finding this machine's Spark and its default properties, without importing pyspark."""

import os
import re
import shutil
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from brutus.core.errors import SettingsError

_PACKAGED_CONF = Path("/etc/spark/conf")  # on EMR and Dataproc, whose spark-submit is a wrapper
_PROPERTY = re.compile(r"^[ \t]*(spark\.[^\s=:]+)[ \t]*[=:]?(.*)$", re.MULTILINE)
_VARIABLES = {"spark.master": "MASTER", "spark.submit.deployMode": "DEPLOY_MODE"}


@dataclass(frozen=True)
class Installation:
    program: str
    home: Path | None  # None if only the program knows

    @property
    def variables(self) -> dict[str, str]:
        """Told its home, pip's spark-submit need not run the workers' Python to look for it."""
        return {"SPARK_HOME": str(self.home)} if self.home else {}

    @property
    def conf(self) -> Path:
        usual = self.home / "conf" if self.home else _PACKAGED_CONF
        return Path(os.getenv("SPARK_CONF_DIR") or usual)

    def defaults(self) -> dict[str, str]:
        """The properties that spark-submit starts from: spark-defaults.conf's, then variables."""
        file = self.conf / "spark-defaults.conf"
        text = file.read_text("utf-8", "replace") if file.is_file() else ""
        lines = _PROPERTY.findall(re.sub(r"(?m)^[ \t]*[#!].*|\\\n[ \t]*", "", text))
        named = {key: os.environ[name] for key, name in _VARIABLES.items() if os.getenv(name)}
        return named | {key: re.sub(r"\\(.)", r"\1", value.strip()) for key, value in lines}

    def is_plain(self) -> bool:
        """Whether `defaults` is complete, as no script of the platform's can add a master."""
        return self.home is not None and not (self.conf / "spark-env.sh").exists()


def find_spark() -> Installation:
    """The Spark in SPARK_HOME, else the one beside this Python, else the one on the PATH."""
    _check_java()
    if home := os.getenv("SPARK_HOME"):
        if program := shutil.which("spark-submit", path=Path(home, "bin")):
            return Installation(program, Path(home))
        raise SettingsError(f"SPARK_HOME is {home}, which has no bin/spark-submit: fix or unset it")
    search = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    if not (program := shutil.which("spark-submit", path=search)):
        raise SettingsError("spark-submit was not found: install pyspark, or set SPARK_HOME")
    scripts = Path(program).resolve().parent
    is_pips = (scripts / "find_spark_home.py").exists()
    package = find_spec("pyspark") if is_pips else None
    folder = Path(package.origin).parent if package and package.origin else scripts.parent
    return Installation(program, folder if (folder / "jars").is_dir() else None)


def _check_java() -> None:
    """spark-submit would fail with status 1, which a scheduler takes as worth a retry."""
    home = os.getenv("JAVA_HOME")
    if home and not shutil.which("java", path=Path(home, "bin")):
        raise SettingsError(f"JAVA_HOME is {home}, which has no bin/java: fix or unset it")
    if not home and not shutil.which("java"):
        raise SettingsError("Spark needs Java 17: install it, or set JAVA_HOME")
