"""What `brutus submit` hands to a stand-in for a platform's spark-submit."""

import json
import os
import signal
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from brutus.cli import submit as command
from brutus.cli.main import main
from brutus.spark.installation import find_spark

RECORDER = """\
import json, os, shutil, sys
*options, script, job, flag = sys.argv[1:]
properties = dict(option.split("=", 1) for option in options[1::2])
for archive in properties.get("spark.archives", "").split(","):
    if archive.endswith("#brutus"):
        shutil.move(archive.removesuffix("#brutus"), "brutus.zip")
shutil.copy(script, "script.py")
with open("submitted.json", "w") as file:
    json.dump([properties, dict(os.environ)], file)
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in ("spark/bin", "spark/conf", "spark/jars", "java/bin"):
        (tmp_path / name).mkdir(parents=True)
    for name in ("spark/bin/spark-submit", "java/bin/java"):
        (tmp_path / name).write_text(f"#!{sys.executable} -S\n{RECORDER}")
        (tmp_path / name).chmod(0o755)
    for name in ("MASTER", "DEPLOY_MODE", "SPARK_CONF_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SPARK_HOME", str(tmp_path / "spark"))
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "java"))
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "spark"


@pytest.fixture
def empty_archive(monkeypatch):
    def pack(folder):
        (folder / "brutus.zip").touch()
        return folder / "brutus.zip"

    monkeypatch.setattr(command, "_pack", pack)


def submit(*options):
    """The properties and variables that spark-submit got."""
    assert main(["submit", *options, "label_corpus", "--dry-run"]) == 0
    return json.loads(Path("submitted.json").read_text())


@pytest.mark.parametrize(
    ("defaults", "options", "is_shipped"),
    [
        ("", [], False),
        ("# spark.master yarn \\\nspark.master local[4]", [], False),
        ("spark.master yarn", ["--master", "local[2]"], False),
        ("spark.master\tspark://127.0.0.1:7077 \r\n", [], True),
        ("spark.master=local\n  spark.master = \\\n  yarn", [], True),
        ("spark.master local", ["--conf", "spark.master=yarn"], True),
    ],
)
def test_the_package_is_shipped_unless_the_master_is_local(
    home, empty_archive, defaults, options, is_shipped
):
    (home / "conf/spark-defaults.conf").write_text(defaults)
    properties, variables = submit(*options)
    assert Path("brutus.zip").exists() == is_shipped
    assert properties["spark.pyspark.driver.python"] == sys.executable
    assert variables["PYSPARK_DRIVER_PYTHON"] == sys.executable


def test_a_master_may_come_from_a_variable_or_a_script(home, empty_archive, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("MASTER", "yarn")
        assert "spark.archives" in submit()[0]
    (home / "conf/spark-env.sh").write_text("MASTER=yarn")
    assert "spark.archives" in submit()[0]


def test_the_platforms_own_archives_are_kept(home, empty_archive, tmp_path, monkeypatch):
    monkeypatch.setenv("SPARK_CONF_DIR", str(tmp_path))
    Path("spark-defaults.conf").write_text("spark.master yarn\nspark.archives /env.tar.gz#env\n")
    first, second = submit()[0]["spark.archives"].split(",")
    assert first == "/env.tar.gz#env" and second.endswith("#brutus")


def test_in_cluster_mode_the_driver_runs_the_shipped_package(home, monkeypatch):
    monkeypatch.setenv("PYSPARK_DRIVER_PYTHON", "jupyter")
    properties, variables = submit("--master", "yarn", "--deploy-mode", "cluster")
    assert properties["spark.submit.deployMode"] == "cluster"
    assert "PYSPARK_DRIVER_PYTHON" not in variables
    assert "spark.pyspark.driver.python" not in properties
    with zipfile.ZipFile("brutus.zip") as archive:
        archive.extractall("container/brutus")
    # -S skips the .pth file that points at the checkout.
    driver = [sys.executable, "-S", "../script.py", "label_corpus", "--help"]
    settings = os.environ | {"PYTHONPATH": sysconfig.get_path("purelib")}
    assert "--input" in subprocess.check_output(driver, cwd="container", env=settings, text=True)


@pytest.mark.parametrize("variable", ["JAVA_HOME", "SPARK_HOME"])
def test_a_stale_home_is_named(home, monkeypatch, capsys, variable):
    monkeypatch.setenv(variable, "/gone")
    assert main(["submit", "label_corpus"]) == 2
    assert f"{variable} is /gone" in capsys.readouterr().err


def test_pips_spark_is_found_with_no_variable(home, monkeypatch):
    import pyspark

    monkeypatch.delenv("SPARK_HOME")
    assert find_spark().home == Path(pyspark.__file__).parent
