#!/usr/bin/env python3
"""Run the jobs of `tremaux split` on Dask distributed, and print the answer.

Results are appended to RESULTS as they come, so the same command resumes after a crash.
Every worker needs the program named by --tremaux; no shared file system is needed.
The exit status is 0 for an answer, 2 for bad input or usage, and 3 if jobs remain.
"""

from __future__ import annotations

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections import deque
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import PIPE
from typing import Any

import distributed
from distributed import Client, Future, KilledWorker, LocalCluster, Security, get_worker, wait
from distributed.comm.core import CommClosedError
from packaging.version import Version

Job = dict[str, Any]

BAD_USAGE = 2
INCOMPLETE = 3
LOOPBACK = "127.0.0.1"
LEAST_DASK = "2025.4"


class UsageError(Exception):
    """A fault that another try would meet again."""


def remark(text: object) -> None:
    print(f"{Path(sys.argv[0]).name}: {text}", file=sys.stderr)


def start(stack: ExitStack, command: list[str]) -> subprocess.Popen[bytes]:
    """Start a process that is killed when the stack closes."""
    try:
        process = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE)
    except (FileNotFoundError, PermissionError) as error:
        raise UsageError(f"on the worker {get_worker().address}: {error}") from None
    stack.enter_context(process)
    stack.callback(process.kill)
    return process


def run_job(command: list[str], job: bytes, best: bytes) -> bytes:
    """On a worker: turn a job line into a result line, or into nothing if it is cancelled."""
    worker = get_worker()
    # Dask cannot interrupt a running task, and only marks it.
    task = worker.state.tasks[worker.get_current_task()]
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(dir=worker.local_directory))
        best_file, job_file = Path(folder, "best.jsonl"), Path(folder, "job.jsonl")
        best_file.write_bytes(best)
        job_file.write_bytes(job)
        process = start(stack, [*command, "--best", str(best_file), str(job_file)])
        if os.name == "posix":
            # If this worker is killed, the shell's input ends and it kills the job.
            start(stack, ["/bin/sh", "-c", f"read line; kill -9 {process.pid}"])
        while True:
            with suppress(subprocess.TimeoutExpired):
                line, errors = process.communicate(timeout=0.1)
                break
            if task.state == "cancelled":
                return b""
    # A `work` that was told to stop has status 3, and still hands back the rest of its job.
    if line.endswith(b"\n"):
        return line
    cause = errors.decode(errors="replace").strip()
    if process.returncode == BAD_USAGE:
        raise UsageError(f"on the worker {worker.address}: {cause}")
    raise ChildProcessError(f"work ended with status {process.returncode}. {cause}".strip())


class Driver:
    """Feeds jobs to the cluster until `tremaux merge` has none pending."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.results: Path = options.results
        self.merge = [options.tremaux, "merge", "--", options.jobs, str(self.results)]
        self.work = [options.tremaux, "work", "--threads=1"]
        self.work += [f"--timeout={options.timeout}", f"--memo-size={options.memo_size}"]
        if options.max_nodes is not None:
            self.work.append(f"--max-nodes={options.max_nodes}")
        self.queue: deque[Job] = deque()
        self.running: dict[Future[bytes], Job] = {}
        # For each case, the value of its best solution and the result line that has it.
        self.best: dict[int, tuple[int, bytes]] = {}
        self.failed_cases: set[int] = set()

    def resume(self) -> bool:
        """Read the results so far, and tell whether jobs remain."""
        self.results.open("ab").close()
        # This also refuses a file that is not ours, before anything is added to it.
        if self.is_settled():
            return False
        line = b"\n"
        with self.results.open("rb") as results:
            for line in results:
                # A crash may tear a line anywhere, even inside a character.
                with suppress(ValueError):
                    self.learn(line)
        if not line.endswith(b"\n"):
            self.append(b"\n")
        return True

    def append(self, line: bytes) -> None:
        with self.results.open("ab") as results:
            results.write(line)

    def learn(self, line: bytes) -> list[Job]:
        """Note a result's solution, and return the jobs that it hands back."""
        result = json.loads(line)["body"]
        case, best = result["case"], result["best"]
        if best and (case not in self.best or int(best["value"]) > self.best[case][0]):
            self.best[case] = (int(best["value"]), line)
        return list(result["jobs"])

    def is_settled(self) -> bool:
        done = subprocess.run(self.merge, capture_output=True, check=False)
        if done.returncode not in (0, INCOMPLETE):
            sys.stderr.buffer.write(done.stderr)
            sys.exit(BAD_USAGE)
        return done.returncode == 0

    def queue_pending(self) -> None:
        command = [*self.merge[:2], "--pending", *self.merge[2:]]
        with subprocess.Popen(command, stdout=PIPE) as merge:
            for job in map(json.loads, merge.stdout or ()):
                # A case may be large, so its jobs share one copy.
                job["body"]["text"] = sys.intern(job["body"]["text"])
                if job["body"]["case"] not in self.failed_cases:
                    self.queue.append(job)

    def submit(self, client: Client) -> None:
        job = self.queue.popleft()
        _, best = self.best.get(job["body"]["case"], (0, b""))
        line = json.dumps(job, ensure_ascii=False).encode() + b"\n"
        self.running[client.submit(run_job, self.work, line, best, pure=False, retries=3)] = job

    def collect(self, future: Future[bytes]) -> None:
        job = self.running.pop(future)["body"]
        try:
            line = future.result()
        except (KilledWorker, ChildProcessError) as error:
            cause = "its workers keep dying" if isinstance(error, KilledWorker) else error
            remark(f"a job of case {job['case']} is left for the next run: {cause}")
            self.failed_cases.add(job["case"])
            return
        self.append(line)
        # Leftmost first, which is where a first solution must come from.
        for rest in reversed(self.learn(line)):
            rest["body"]["text"] = job["text"]
            self.queue.appendleft(rest)

    def run(self, client: Client) -> None:
        next_look = 0.0
        while True:
            if not self.running and not self.queue:
                self.queue_pending()
                if not self.queue:
                    return
            # An answer may be settled while jobs remain, as when a first solution turns up.
            if (started := time.monotonic()) > next_look:
                if self.is_settled():
                    return
                next_look = time.monotonic() + max(1, 20 * (time.monotonic() - started))
                # Jobs wait here and not at the scheduler, so that each gets the latest best.
                room = 2 * max(1, sum(client.nthreads().values()))
            while self.queue and len(self.running) < room:
                self.submit(client)
            # Before Python 3.11, this is not the built-in TimeoutError.
            with suppress(distributed.TimeoutError):
                for future in wait(list(self.running), 1, return_when="FIRST_COMPLETED").done:
                    self.collect(future)


def connect(options: argparse.Namespace, stack: ExitStack) -> Client:
    if options.scheduler is None:
        # The workers inherit this, so that Ctrl-C reaches the driver alone, which then ends them.
        on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
        # Dask has no authentication unless it is set up, so it listens on loopback only.
        cluster = LocalCluster(
            n_workers=options.workers,
            threads_per_worker=1,
            host=LOOPBACK,
            dashboard_address=f"{LOOPBACK}:0",
            worker_dashboard_address=f"{LOOPBACK}:0",
        )
        signal.signal(signal.SIGINT, on_interrupt)
        return Client(stack.enter_context(cluster))
    if options.tls is None:
        return Client(options.scheduler)
    ca_file, certificate, key = options.tls
    security = Security(
        tls_ca_file=ca_file,
        tls_client_cert=certificate,
        tls_client_key=key,
        require_encryption=True,
    )
    return Client(options.scheduler, security=security)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("jobs", help="the file that `tremaux split` wrote")
    add("results", type=Path, help="the file that results are appended to")
    add("--scheduler", help="its address; without one, a local cluster is started")
    add("--tls", nargs=3, metavar=("CA", "CERT", "KEY"), help="files for a tls:// address")
    add("--workers", type=int, help="the size of the local cluster; default: all cores")
    add("--tremaux", default="tremaux", help="the program, here and on every worker")
    add("--timeout", type=float, default=10, help="seconds before a job hands back its rest")
    add("--max-nodes", type=int, help="nodes before a job hands back its rest")
    add("--memo-size", default="256M", help="the memo's cap in each job")
    options = parser.parse_args()
    for name in "workers", "timeout", "max-nodes":
        value = getattr(options, name.replace("-", "_"))
        if value is not None and not value > 0:
            parser.error(f"--{name} must be more than 0")
    if options.tls and not options.scheduler:
        parser.error("--tls needs --scheduler")
    return options


def main() -> int:
    options = parse_options()
    installed = distributed.__version__  # type: ignore[attr-defined, unused-ignore]
    if Version(installed) < Version(LEAST_DASK):
        remark(f"this needs distributed {LEAST_DASK} or later, not {installed}")
        return BAD_USAGE
    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    driver = Driver(options)
    try:
        # Closing the client cancels the jobs that still run.
        with ExitStack() as stack:
            if driver.resume():
                client = stack.enter_context(connect(options, stack))
                try:
                    driver.run(client)
                except (CancelledError, CommClosedError, distributed.client.ClosedClientError):
                    remark("the scheduler is gone, or has cancelled the jobs")
    except KeyboardInterrupt:
        remark("interrupted; the same command resumes")
    except (UsageError, OSError) as error:
        remark(error)
        return BAD_USAGE
    return subprocess.run(driver.merge, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
