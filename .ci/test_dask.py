"""The Dask driver on real clusters, on loopback.

OLDEST_PYTHON names a Python 3.10 with the oldest Dask that the driver supports.
"""

import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from conftest import CHECKOUT, LOOPBACK, TREMAUX, Run, free_port, lines, wait_for

OLDEST_PYTHON = os.environ.get("OLDEST_PYTHON")
no_oldest = pytest.mark.skipif(not OLDEST_PYTHON, reason="there is no Python 3.10 with Dask")
on_each_python = pytest.mark.parametrize(
    "python", [sys.executable, pytest.param(OLDEST_PYTHON, marks=no_oldest)], ids=["this", "oldest"]
)
ON_LOOPBACK = ["--host", LOOPBACK, "--dashboard-address", f"{LOOPBACK}:0", "--no-dashboard"]

# Stands for the program. The job with index 1 notes its process and never ends; the others wait
# for that, and then outlast one of the driver's waits.
STALLING = f"""#!/bin/sh
[ "$1" = work ] || exec '{TREMAUX}' "$@"
for job; do :; done
if grep -q '"index": 1' "$job"; then
    echo $$ >> stalled
    exec sleep 600
fi
until [ -s stalled ]; do sleep 0.1; done
sleep 1.5
exec '{TREMAUX}' "$@"
"""


class Cluster:
    """The processes of one test, in its folder."""

    def __init__(self, folder: Path, python: str) -> None:
        self.folder, self.python = folder, python
        self.processes: list[subprocess.Popen[str]] = []
        self.address = f"tcp://{LOOPBACK}:{free_port()}"

    def start(self, *words: str, **options: object) -> subprocess.Popen[str]:
        command = [self.python, *words]
        process = subprocess.Popen(
            command, cwd=self.folder, text=True, start_new_session=True, **options
        )
        self.processes.append(process)
        return process

    def scheduler(self) -> subprocess.Popen[str]:
        port = self.address.rpartition(":")[2]
        return self.start("-m", "distributed.cli.dask_scheduler", *ON_LOOPBACK, "--port", port)

    def worker(self, threads: int = 1) -> subprocess.Popen[str]:
        options = [*ON_LOOPBACK, f"--nthreads={threads}", "--no-nanny"]
        return self.start("-m", "distributed.cli.dask_worker", self.address, *options)

    def driver(self, *options: str, program: str = TREMAUX) -> subprocess.Popen[str]:
        words = ["driver.py", "jobs", "results", "--tremaux", program, *options]
        return self.start(*words, stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def stalling_driver(self, remote: bool) -> subprocess.Popen[str]:
        program = self.folder / "stalling"
        program.write_text(STALLING)
        program.chmod(0o755)
        if remote:
            self.scheduler()
            self.worker(threads=2)
        where = f"--scheduler={self.address}" if remote else "--workers=2"
        return self.driver(where, program=str(program))

    def stalled(self, index: int = 0) -> int:
        """The id of a process that stalls, once it has started."""
        wait_for(lambda: len(lines(self.folder / "stalled")) > index)
        return int(lines(self.folder / "stalled")[index])


@pytest.fixture
def python() -> str:
    return sys.executable


@pytest.fixture
def cluster(tremaux: Run, tmp_path: Path, python: str) -> Iterator[Cluster]:
    (tmp_path / "driver.py").write_text(tremaux("script", "dask"))
    cluster = Cluster(tmp_path, python)
    yield cluster
    for process in cluster.processes:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


def split(tremaux: Run, folder: Path, words: str, text: str) -> None:
    (folder / "jobs").write_text(tremaux("split", *words.split(), text=text))


def ends(driver: subprocess.Popen[str], status: int, answer: str, remark: str = "") -> None:
    out, errors = driver.communicate(timeout=300)
    assert (driver.returncode, out) == (status, answer), errors
    assert remark in errors
    # Dask logs tracebacks of its own when a worker dies.
    assert not re.search(r'driver\.py", line \d+, in <module>', errors), errors


def is_gone(pid: int) -> bool:
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


def test_a_worker_and_the_driver_may_die(tremaux: Run, cluster: Cluster, tmp_path: Path) -> None:
    split(tremaux, tmp_path, "queens --task=count --jobs=8", "14")
    cluster.scheduler()
    doomed, _ = cluster.worker(), cluster.worker()
    options = ["--scheduler", cluster.address, "--max-nodes=2000000"]
    results = tmp_path / "results"

    driver = cluster.driver(*options)
    wait_for(lambda: len(lines(results)) >= 10)
    doomed.kill()
    wait_for(lambda: len(lines(results)) >= 25)
    driver.kill()
    assert tremaux("merge", "jobs", "results", status=3) == "UNKNOWN\n"
    with results.open("ab") as torn:
        torn.write('{"tremaux":"result","version":1,"body":{"text":"é'.encode()[:-1])
    ends(cluster.driver(*options), 0, "365596\n")


def test_a_local_cluster_passes_on_the_best(tremaux: Run, cluster: Cluster, tmp_path: Path) -> None:
    graph = tremaux("generate", "clique", "--size=70", "--seed=3")
    split(tremaux, tmp_path, "clique --jobs=12", graph)
    ends(cluster.driver("--workers=2"), 0, tremaux("solve", "clique", text=graph))
    results = [json.loads(line)["body"] for line in lines(tmp_path / "results")]
    given = max(int(result["given"] or 0) for result in results)
    assert given >= int(results[0]["best"]["value"])


def test_a_run_of_format_version_1_goes_on(cluster: Cluster, tmp_path: Path) -> None:
    stored = CHECKOUT / "problems/tests/fixtures/v1/tiles-count.split.txt"
    for section in stored.read_text().split("== ")[1:]:
        name, _, text = section.partition("\n")
        (tmp_path / name).write_text(text)
    ends(cluster.driver("--workers=1", "--max-nodes=10"), 0, (tmp_path / "answer").read_text())


@on_each_python
@pytest.mark.parametrize("remote", [False, True], ids=["local", "remote"])
def test_an_early_answer_ends_the_other_jobs(
    tremaux: Run, cluster: Cluster, tmp_path: Path, remote: bool
) -> None:
    split(tremaux, tmp_path, "queens --jobs=2", "12")
    ends(cluster.stalling_driver(remote), 0, tremaux("solve", "queens", text="12"))
    wait_for(lambda: is_gone(cluster.stalled()), 10)


@pytest.mark.parametrize(
    ("remote", "stop"),
    [(False, "SIGTERM"), (False, "SIGKILL"), (True, "SIGINT"), (True, "SIGKILL")],
)
def test_a_signal_ends_the_jobs(
    tremaux: Run, cluster: Cluster, tmp_path: Path, remote: bool, stop: str
) -> None:
    split(tremaux, tmp_path, "queens --task=count --jobs=2", "8")
    driver = cluster.stalling_driver(remote)
    stalled = cluster.stalled()
    driver.send_signal(signal.Signals[stop])
    if stop != "SIGKILL":
        ends(driver, 3, "UNKNOWN\n", "the same command resumes")
    wait_for(lambda: is_gone(stalled), 10)


def test_a_job_whose_workers_die_is_left_for_later(
    tremaux: Run, cluster: Cluster, tmp_path: Path
) -> None:
    split(tremaux, tmp_path, "queens --task=count --jobs=2", "8")
    driver = cluster.stalling_driver(remote=False)
    wait_for(lambda: lines(tmp_path / "results"))
    for death in range(4):
        stalled = cluster.stalled(death)
        psutil.Process(stalled).parent().kill()
        wait_for(lambda stalled=stalled: is_gone(stalled), 10)
    ends(driver, 3, "UNKNOWN\n", "a job of case 1 is left for the next run")
    ends(cluster.driver("--workers=1"), 0, "92\n")


def test_the_scheduler_may_die(tremaux: Run, cluster: Cluster, tmp_path: Path) -> None:
    split(tremaux, tmp_path, "queens --task=count --jobs=2", "8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "10s")
        driver = cluster.stalling_driver(remote=True)
    stalled = cluster.stalled()
    cluster.processes[0].kill()
    ends(driver, 3, "UNKNOWN\n", "the scheduler is gone")
    wait_for(lambda: is_gone(stalled))


def test_bad_usage_is_named(tremaux: Run, cluster: Cluster, tmp_path: Path) -> None:
    ends(cluster.driver(), 2, "", "jobs")
    split(tremaux, tmp_path, "queens --jobs=2", "8")
    ends(cluster.driver(program="./no-such-program"), 2, "", "no-such-program")
    ends(cluster.driver("--workers=1", "--memo-size=plenty"), 2, "", "plenty")
    (tmp_path / "results").write_text("my notes")
    ends(cluster.driver(), 2, "", "results, line 1")
    assert (tmp_path / "results").read_text() == "my notes"


def test_an_older_dask_is_refused(cluster: Cluster) -> None:
    as_in_2025_3 = """
import distributed, runpy
distributed.__version__ = "2025.3.0"
del distributed.client.ClosedClientError
runpy.run_path("driver.py", run_name="__main__")
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    driver = cluster.start("-c", as_in_2025_3, "jobs", "results", **pipes)
    ends(driver, 2, "", "distributed 2025.4 or later, not 2025.3.0")
