"""Measures the explorer on a process that it samples, and on a stream of an hour's samples."""

import os
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Callable, ContextManager, Iterator

from measure import cpu_ticks
from terminal import Explorer

FREQUENCY = 997  # prowl's default
HOUR = 3600 * FREQUENCY
ROUND_SAMPLES = 100
SAMPLE, FIRST_OF_PERF, FINISHED_ROUND = 9, 64, 68

# Repeats one piece of work, and answers each line with the median time that the next twenty take.
TARGET = """
import json, select, statistics, sys, time
def piece():
    start = time.perf_counter()
    json.loads(json.dumps(sorted({str(i * i): [i] for i in range(15000)}.items())))
    return time.perf_counter() - start
while True:
    while not select.select([sys.stdin], [], [], 0)[0]:
        piece()
    if not sys.stdin.readline():
        break
    print(statistics.median(piece() for _ in range(20)), flush=True)
"""


def show(title: str, figure: str) -> None:
    print(f"  {title:42}{figure}", flush=True)


def watch(explorer: Explorer, seconds: float) -> tuple[float, float]:
    """The percentage of a core that it uses, and the bytes a second that it sends."""
    start, ticks, size = time.perf_counter(), cpu_ticks(explorer.process.pid), 0
    while time.perf_counter() - start < seconds:
        if select.select([explorer.terminal], [], [], 0.1)[0]:
            size += len(os.read(explorer.terminal, 1 << 16))
    elapsed = time.perf_counter() - start
    used = (cpu_ticks(explorer.process.pid) - ticks) / os.sysconf("SC_CLK_TCK")
    return 100 * used / elapsed, size / elapsed


def show_upkeep(explorer: Explorer, seconds: float) -> None:
    percent, size = watch(explorer, seconds)
    show("share of a core", f"{percent:6.1f} %")
    show("sent to the terminal", f"{size:6.0f} bytes a second")


@contextmanager
def under_prowl(prowl: Path, pid: int, first_screens: list[float]) -> Iterator[None]:
    explorer = Explorer(prowl, "--pid", pid)
    try:
        yield
    finally:
        first_screens.append(explorer.close().seconds)


@contextmanager
def under_perf(pid: int) -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder:
        options = f"record -q -N -B -g -F {FREQUENCY} -p {pid} -o {folder}/perf.data".split()
        with subprocess.Popen(["perf", *options]) as recorder:
            time.sleep(0.6)
            try:
                yield
            finally:
                recorder.terminate()


def measure_sampling(prowl: Path, target: "subprocess.Popen[str]") -> None:
    assert target.stdin and target.stdout
    first_screens: list[float] = []
    samplers: dict[str, Callable[[], ContextManager[None]]] = {
        "nothing": nullcontext,
        "perf record -g": lambda: under_perf(target.pid),
        "prowl --pid": lambda: under_prowl(prowl, target.pid, first_screens),
    }
    times: dict[str, list[float]] = {name: [] for name in samplers}
    for _ in range(5):
        for name, sampler in samplers.items():
            with sampler():
                print(file=target.stdin, flush=True)
                times[name].append(float(target.stdout.readline()))
    show("first figures, median", f"{statistics.median(first_screens):6.2f} s")
    least = min(times.pop("nothing"))
    for name, own in times.items():
        show(f"slowed by {name}, best of five", f"{100 * (min(own) / least - 1):6.1f} %")
    explorer = Explorer(prowl, "--pid", target.pid)
    show_upkeep(explorer, 6)
    explorer.press("P")
    watch(explorer, 0.5)
    show("sent while paused", f"{watch(explorer, 2)[1]:6.0f} bytes a second")
    explorer.close()


def time_offset(record: bytes) -> int:
    """A sample starts with an address, a thread and its time. The kernel's other records end in theirs."""
    return 24 if record[0] == SAMPLE else len(record) - 8


def split_recording(path: Path) -> tuple[bytes, list[bytes]]:
    """The start of its stream, and the kernel's records in order of time."""
    stream = subprocess.run(["perf", "inject", "-i", path, "-o", "-"], capture_output=True, check=True).stdout
    head, records, at = stream[:16], [], 16
    while at < len(stream):
        kind, _, size = struct.unpack_from("=IHH", stream, at)
        if kind < FIRST_OF_PERF:
            records.append(stream[at:at + size])
        elif kind != FINISHED_ROUND:
            head += stream[at:at + size]
        at += size
    return head, sorted(records, key=lambda record: struct.unpack_from("=Q", record, time_offset(record)))


def replay(records: list[bytes]) -> Iterator[bytes]:
    """Rounds of those records, over and over, with the times of samples at the default rate."""
    count, pending = 0, bytearray()
    offsets = [time_offset(record) - len(record) for record in records]
    while True:
        for record, offset in zip(records, offsets):
            pending += record
            struct.pack_into("=Q", pending, len(pending) + offset, (count + 1) * 10**9 // FREQUENCY)
            if record[0] == SAMPLE and (count := count + 1) % ROUND_SAMPLES == 0:
                yield bytes(pending) + struct.pack("=IHH", FINISHED_ROUND, 0, 8)
                pending.clear()


def feed(pipe: Path, recording: tuple[bytes, list[bytes]], fed: threading.Event) -> None:
    """An hour as fast as it is taken, and then at the real rate until the reader goes."""
    try:
        with open(pipe, "wb", buffering=1 << 18) as out:
            out.write(recording[0])
            for number, samples in enumerate(replay(recording[1])):
                out.write(samples)
                if number * ROUND_SAMPLES >= HOUR:
                    out.flush()
                    fed.set()
                    time.sleep(ROUND_SAMPLES / FREQUENCY)
    except BrokenPipeError:
        fed.set()


def measure_hour(prowl: Path, path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        pipe, fed = Path(folder, "samples"), threading.Event()
        os.mkfifo(pipe)
        threading.Thread(target=feed, args=(pipe, split_recording(path), fed), daemon=True).start()
        explorer = Explorer(prowl, pipe)
        while not fed.is_set():
            watch(explorer, 0.2)
        watch(explorer, 2)
        show_upkeep(explorer, 10)
        times = sorted(explorer.press("j").seconds * 1000 for _ in range(100))
        show("move, to the last byte of the frame", f"{times[50]:6.1f} ms median, {times[-1]:.1f} ms at most")
        show("peak", f"{explorer.peak():6.0f} MB")
        explorer.close()


def measure(build: Path, data: Path, quick: bool) -> None:
    prowl = build / "prowl"
    print(f"\na busy Python process, sampled {FREQUENCY} times a second")
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", TARGET], stdin=pipe, stdout=pipe, text=True) as target:
        trial = subprocess.run([prowl, f"--pid={target.pid}", "--duration=0.2s"], capture_output=True)
        if trial.returncode:
            print(f"  {trial.stderr.decode().strip()}")
        else:
            measure_sampling(prowl, target)
    if quick:
        return
    recording = data / "big.perf.data"
    print(f"\nafter an hour of samples through a pipe, replayed from {recording.name}")
    if recording.exists():
        measure_hour(prowl, recording)
    else:
        print(f"  {recording} is missing")
