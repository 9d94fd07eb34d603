"""Tests of the release binary that need more than Rust. TREMAUX names the binary."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import pytest

Run = Callable[..., str]
TREMAUX = os.environ["TREMAUX"]
CHECKOUT = Path(__file__).resolve().parent.parent
LOOPBACK = "127.0.0.1"

# A run in the background ignores this signal, and so would the programs that the tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)


def wait_for(condition: Callable[[], object], seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return probe.getsockname()[1]


def lines(path: Path) -> list[bytes]:
    """The whole lines of a file that may be growing, or not there yet."""
    return path.read_bytes().split(b"\n")[:-1] if path.exists() else []


@pytest.fixture
def tremaux(tmp_path: Path) -> Run:
    """Runs the binary in a scratch folder, and returns its output."""

    def run(*words: object, text: str = "", status: int = 0) -> str:
        command = [TREMAUX, *map(str, words)]
        done = subprocess.run(
            command, input=text, capture_output=True, text=True, cwd=tmp_path, timeout=300
        )
        assert done.returncode == status, done.stderr
        return done.stdout

    return run
