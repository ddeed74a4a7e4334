"""Labeling and the main job open no connection and leave nothing in the home folder.

Each runs in a network namespace with only loopback, under strace, which sees native code too.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BRUTUS, ARTICLES = Path(sys.executable).with_name("brutus"), ROOT / "docs/articles.jsonl"
# With this host name, the JVM has no reason to ask a name server.
OFFLINE = ["unshare", "--net", "--uts", "--map-root-user", "sh", "-c"]
OFFLINE += ['ip link set lo up && hostname localhost && exec "$@"', "sh"]
STRACE = ["strace", "-f", "-qq", "--seccomp-bpf", "-e", "trace=connect,bind,sendto,sendmmsg"]
OUR_CACHE = re.compile(r"\.cache/numba/|Library/Caches/numba/")
COMMANDS = {
    "label": ["label", ARTICLES],
    "job": ["submit", "--master", "local", "label_corpus", "--input", ARTICLES, "--output", "out"],
}


def can_trace():
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return shutil.which("unshare") and not subprocess.call([*OFFLINE, *STRACE, "true"], **quiet)


@pytest.fixture(scope="module", params=COMMANDS)
def run(request, tmp_path_factory):
    """The folder that a command ran in, with none of the tests' own variables."""
    folder = tmp_path_factory.mktemp(request.param)
    (folder / "home").mkdir()
    settings = {name: os.getenv(name) for name in ("PATH", "JAVA_HOME", "PYTHONPATH")}
    settings = {name: value for name, value in settings.items() if value}
    settings |= {"HOME": str(folder / "home"), "JAVA_TOOL_OPTIONS": f"-Duser.home={folder}/home"}
    if can_trace():
        watch = [*OFFLINE, *STRACE, "-o", "trace"]
    else:
        watch, settings["SPARK_LOCAL_IP"] = [], "127.0.0.1"
    command = [*watch, BRUTUS, *COMMANDS[request.param]]
    done = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return folder


def test_only_our_cache_is_written_under_the_home_folder(run):
    home = run / "home"
    files = [str(path.relative_to(home)) for path in home.rglob("*") if path.is_file()]
    assert [name for name in files if not OUR_CACHE.match(name)] == []


def test_only_spark_uses_the_network_and_only_loopback(run):
    if not (run / "trace").exists():
        pytest.skip("needs strace, ip, and unshare with user namespaces")
    calls = [line for line in (run / "trace").read_text().splitlines() if "=AF_INET" in line]
    assert bool(calls) == (run / "out").exists()
    loopback = re.compile(r'"(::1|(::ffff:)?127\.0\.0\.1)"')
    assert [call for call in calls if "htons(53)" in call or not loopback.search(call)] == []


@pytest.mark.parametrize(("given", "expected"), [({}, "1"), ({"ORT_DISABLE_TELEMETRY": "0"}, "0")])
def test_telemetry_is_off_before_onnx_runtime_loads_unless_the_user_chose(given, expected):
    program = """if True:
        import os, sys, brutus
        assert "onnxruntime" not in sys.modules
        print(os.environ["ORT_DISABLE_TELEMETRY"])
    """
    said = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, env=given, text=True)
    assert said.strip() == expected
