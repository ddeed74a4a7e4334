"""How a pool stops. Its workers run stand-ins here, which spares them loading a model."""

import io
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import Future
from functools import partial

import psutil
import pytest
from joblib.externals.loky.backend import context

from brutus.core.errors import BrutusError
from brutus.pipeline import pool
from tests.servers import wait_until

ENDLESS = """
import sys, time
from concurrent.futures import Future
from brutus.pipeline import pool

def hang(batch):
    print(flush=True)
    time.sleep(3600)

def results():
    with pool._pool(hang, 2) as tasks:
        for _ in range(6):
            tasks.put(([], future := Future()))
        if sys.argv[1] == "starting":
            print(flush=True)
        yield future.result() if sys.argv[1] != "suspended" else None

if __name__ == "__main__":
    next(generator := results())
    time.sleep(3600)
"""


@pytest.mark.parametrize("moment", ["starting", "waiting", "suspended"])
def test_ctrl_c_does_not_wait_for_the_running_batches(tmp_path, moment):
    (tmp_path / "endless.py").write_text(ENDLESS)
    command = [sys.executable, tmp_path / "endless.py", moment]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A shell's background job ignores SIGINT, and so would its children.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with psutil.Popen(
        command, start_new_session=True, text=True, preexec_fn=heed, **pipes
    ) as program:
        try:
            program.stdout.readline()
            os.killpg(program.pid, signal.SIGINT)  # as a terminal does
            said = program.communicate(timeout=300)[1]  # the pipes close with the last worker
        finally:
            if program.poll() is None:
                os.killpg(program.pid, signal.SIGKILL)
    assert said.count("KeyboardInterrupt") == 1 and "spawn_main" not in said


def test_a_workers_error_and_its_death_reach_the_caller():
    with pool._pool(time.sleep, 1) as tasks:
        tasks.put((-1, failed := Future()))
        with pytest.raises(ValueError, match="must be non-negative"):
            failed.result()
        tasks.put((3600, lost := Future()))
        wait_until(tasks.empty)
        [worker] = multiprocessing.active_children()
        worker.kill()
        with pytest.raises(BrutusError, match="a worker process died"):
            lost.result()


def test_a_pool_fits_the_containers_quota(monkeypatch):
    monkeypatch.setattr(os.path, "exists", lambda path: path == "/sys/fs/cgroup/cpu.max")
    monkeypatch.setattr(context, "open", lambda _: io.StringIO("50000 100000\n"), raising=False)
    assert pool.usable_cores() == 1
