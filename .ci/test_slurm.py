"""The Slurm script on a real Slurm of one node, with its own folder and key, on loopback."""

import ipaddress
import json
import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from conftest import Run, free_port, lines, wait_for

CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}({address})
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName={host} NodeAddr={address} CPUs=4
PartitionName=all Nodes=ALL Default=YES
"""


def output(*command: object) -> str:
    return subprocess.check_output(list(map(str, command)), text=True, timeout=120).strip()


def is_idle() -> bool:
    return not output("squeue", "--noheader")


@pytest.fixture(scope="module", autouse=True)
def daemons() -> Iterator[list[subprocess.Popen[bytes]]]:
    if not all(map(shutil.which, ["munged", "slurmctld", "slurmd", "sbatch"])) or os.geteuid() != 0:
        pytest.skip("it takes root, Slurm and MUNGE")
    # The daemons listen on the address of the host's name, whatever the configuration says.
    address = socket.gethostbyname(socket.gethostname())
    if not ipaddress.ip_address(address).is_loopback:
        pytest.skip(f"Slurm would listen on {address}, which is not loopback")

    with ExitStack() as stack:
        started = []

        def start(*command: str) -> None:
            started.append(stack.enter_context(subprocess.Popen(command)))
            stack.callback(started[-1].terminate)

        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        # MUNGE wants its socket within everyone's reach, and its key within no one's.
        folder.chmod(0o755)
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))
        files = {"socket": "socket", "key-file": "key", "pid-file": "pid", "seed-file": "seed"}
        start("munged", "-F", *(f"--{name}={folder}/munge.{end}" for name, end in files.items()))
        wait_for((folder / "munge.socket").exists, 30)

        configuration = CONFIGURATION.format(
            host=socket.gethostname().partition(".")[0],
            address=address,
            controller_port=free_port(),
            node_port=free_port(),
            folder=folder,
        )
        (folder / "slurm.conf").write_text(configuration)
        stack.enter_context(pytest.MonkeyPatch.context()).setenv(
            "SLURM_CONF", str(folder / "slurm.conf")
        )
        start("slurmctld", "-D")
        start("slurmd", "-D")
        wait_for(lambda: output("sinfo", "--noheader", "--format=%T") == "idle")
        stack.callback(wait_for, is_idle)
        stack.callback(output, "scancel", "--partition=all")
        yield started


@pytest.fixture(autouse=True)
def script(tremaux: Run, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    Path("array.sh").write_text(tremaux("script", "slurm"))


def submit(array: str, *arguments: str) -> str:
    return output("sbatch", "--parsable", f"--array={array}", "array.sh", *arguments)


def results() -> list[Path]:
    return sorted(Path("my results").glob("*.jsonl"))


def split(tremaux: Run, size: int, jobs: int) -> None:
    text = tremaux("split", "queens", "--task=count", f"--jobs={jobs}", text=str(size))
    Path("jobs").write_text(text)


def test_the_daemons_listen_on_loopback_only(daemons: list[subprocess.Popen[bytes]]) -> None:
    sockets = [each for daemon in daemons for each in psutil.Process(daemon.pid).net_connections()]
    addresses = [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN]
    assert len(addresses) == 2
    assert all(ipaddress.ip_address(address).is_loopback for address in addresses)


@pytest.mark.parametrize("array", ["0-2", "1,3,5,7", "2-11:3", "0,1,4-6:2", "4,8,12%1", "9", "0-9"])
def test_any_array_runs_each_job_once(tremaux: Run, array: str) -> None:
    split(tremaux, 10, 7)
    submit(array, "jobs", "my results")
    wait_for(is_idle)
    assert sum(len(lines(path)) for path in results()) == 7
    assert tremaux("merge", "jobs", *results()) == "724\n"


@pytest.mark.parametrize("threads", [["--threads", "2"], ["--threads=2"]])
def test_options_reach_work_and_the_rest_is_run_later(tremaux: Run, threads: list[str]) -> None:
    split(tremaux, 11, 3)
    submit("0-1", "jobs", "my results", *threads, "--max-nodes=20000")
    wait_for(is_idle)
    assert sum(len(lines(path)) for path in results()) == 3
    Path("more").write_text(tremaux("merge", "--pending", "jobs", *results(), status=3))
    submit("0-2", "more", "my results")
    wait_for(is_idle)
    assert tremaux("merge", "jobs", *results()) == "2680\n"


def test_a_missing_file_of_jobs_fails_the_array() -> None:
    command = ["sbatch", "--wait", "--array=0", "--output=log", "array.sh", "jobs", "my results"]
    assert subprocess.run(command, timeout=120).returncode == 2
    assert "jobs: not a file" in Path("log").read_text()


def test_a_stopped_task_hands_back_its_rest_and_keeps_its_share(tremaux: Run) -> None:
    split(tremaux, 24, 2)
    array = submit("2,4", "jobs", "my results", "--progress-every=0.1")
    logs = [Path(f"slurm-{array}_{task}.out") for task in (2, 4)]
    wait_for(lambda: all(b"nodes" in b"".join(lines(log)) for log in logs))
    # This sends the same signals as the time limit, which is a minute at least.
    output("scancel", array)
    wait_for(is_idle)
    stopped = [json.loads(line)["body"] for path in results() for line in lines(path)]
    assert [len(result["jobs"]) > 1 for result in stopped] == [True, True]

    # Slurm holds a requeued task back for two minutes, so its second run is made here.
    for task, first in zip((2, 4), stopped, strict=True):
        variables = {"JOB_ID": array, "TASK_ID": task, "TASK_COUNT": 2}
        settings = [f"SLURM_ARRAY_{name}={value}" for name, value in variables.items()]
        output("env", *settings, "bash", "array.sh", "jobs", "my results", "--max-nodes=100")
        _, second = lines(Path(f"my results/{array}-{task}.jsonl"))
        assert json.loads(second)["body"]["job"] == first["job"]
