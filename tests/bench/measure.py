"""Runs a program and measures its time and peak memory."""

import contextlib
import os
import signal
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Optional

POLL_SECONDS = 0.02
QUIET_SECONDS = 1.5


@dataclass
class Run:
    seconds: float
    megabytes: float


Contender = Callable[[], Run]


def peak_megabytes(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def run(*command: object, stdin: Optional[Path] = None, piped: Optional[list[Path]] = None) -> Run:
    """Through GNU time, because a child of Python would start with Python's own peak."""
    with tempfile.NamedTemporaryFile("r") as report, open(stdin or os.devnull, "rb") as source:
        start = time.perf_counter()
        feeder = subprocess.Popen(["cat", *piped], stdout=subprocess.PIPE) if piped else None
        subprocess.run(
            ["time", "-f", "%M", "-o", report.name, *map(str, command)],
            stdin=feeder.stdout if feeder else source,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            check=True,
        )
        seconds = time.perf_counter() - start
        if feeder:
            feeder.communicate()
        return Run(seconds, int(report.read()) * 1024 / 1e6)


def cpu_ticks(pid: int) -> int:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return int(fields[11]) + int(fields[12])


def is_running(pid: int) -> bool:
    """Whether any of its threads has a CPU or waits for one."""
    for thread in Path(f"/proc/{pid}/task").iterdir():
        with contextlib.suppress(OSError):  # it has just ended
            if (thread / "stat").read_text().rpartition(")")[2].split()[0] in "RD":
                return True
    return False


def run_until_idle(*command: object) -> Run:
    """For a Qt program that never exits: the time until it last used the CPU."""
    script = 'echo $$; exec "$@" >/dev/null'
    with subprocess.Popen(
        ["dbus-run-session", "--", "sh", "-c", script, "-", *map(str, command)],
        env={**os.environ, "QT_QPA_PLATFORM": "offscreen"},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as bus:
        assert bus.stdout
        pid = int(bus.stdout.readline())
        start = busy_at = time.perf_counter()
        used = 0
        try:
            while time.perf_counter() - busy_at < QUIET_SECONDS:
                time.sleep(POLL_SECONDS)
                # A lone timer tick is not work.
                if cpu_ticks(pid) > used + 1:
                    used, busy_at = cpu_ticks(pid), time.perf_counter()
            return Run(busy_at - start, peak_megabytes(pid))
        finally:
            os.kill(pid, signal.SIGKILL)


def race(contenders: dict[str, Contender], rounds: int, patience: float) -> dict[str, Run]:
    """Takes turns, so that a busy spell hits all alike. Gives the median time and the highest peak.

    A contender drops out once it has taken `patience` seconds.
    """
    runs: dict[str, list[Run]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, contender in contenders.items():
            if sum(one.seconds for one in runs[name]) < patience:
                # Only the second counts, so that none pays for memory that another has just freed.
                first = contender()
                runs[name].append(first if first.seconds > patience else contender())
    return {
        name: Run(statistics.median(one.seconds for one in own), max(one.megabytes for one in own))
        for name, own in runs.items()
    }
