"""Measures prowl beside its peers, in one run.

    bench.py BUILD DATA [SECTION]...

QUICK=1 in the environment takes fewer turns. It needs GNU time;
`make deps bench` installs that and the small peers.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable

import live
from measure import Contender, race, run, run_until_idle
from terminal import Explorer, Reply

BUILD, DATA = Path(sys.argv[1]), Path(sys.argv[2])
PROWL = BUILD / "prowl"
SMALL = Path("tests/data/callgrind/default.callgrind")
QUICK = bool(os.environ.get("QUICK"))
ROUNDS = 5
PATIENCE_SECONDS = 0.5 if QUICK else 12
REPEATS = 1 if QUICK else 3
ENTER, BACK, TAB, ONLY_THIS_PANE = "\r", "\x0f", "\t", "\x17o"

Actions = dict[str, list[str]]


def compare(title: str, contenders: dict[str, Contender], peer: str, rounds: int = ROUNDS) -> None:
    """A contender is named after its program, and left out if that is not installed."""
    present = {name: one for name, one in contenders.items() if shutil.which(program_of(name))}
    results = race(present, min(rounds, 3) if QUICK else rounds, PATIENCE_SECONDS)
    peer = peer if peer in results else next(iter(results))
    print(f"\n{title:44}{'time':>11}{'peak':>11}   ratios to {peer}")
    for name, result in results.items():
        times, memory = result.seconds / results[peer].seconds, result.megabytes / results[peer].megabytes
        faster = f" ({1 / times:.1f} times as fast)" if times < 0.5 else ""
        figures = f"{result.seconds:9.3f} s{result.megabytes:8.0f} MB"
        print(f"  {name:42}{figures}   time {times:.3f}{faster}, memory {memory:.3f}", flush=True)


def program_of(name: str) -> str:
    return str(PROWL) if name.startswith("prowl") else name.split()[0]


def loads(path: Path) -> dict[str, Contender]:
    return {
        "wc -l": lambda: run("wc", "-l", path),
        "prowl --report": lambda: run(PROWL, "--report", path),
        "prowl explorer, first screen": lambda: Explorer(PROWL, path).close(),
    }


def compare_with_kcachegrind(path: Path) -> None:
    contenders = {**loads(path), "kcachegrind": lambda: run_until_idle("kcachegrind", path)}
    compare(path.name, contenders, "kcachegrind")


def show_latency(title: str, replies: list[Reply]) -> None:
    times = sorted(reply.seconds * 1000 for reply in replies if reply.size)
    if times:
        worst = times[min(len(times) * 99 // 100, len(times) - 1)]
        figures = f"median {statistics.median(times):6.1f} ms   99th percentile {worst:6.1f} ms"
        print(f"  {title:42}{figures}   of {len(times)}", flush=True)


def time_actions(explorer: Explorer, actions: Actions, suffix: str = "") -> None:
    """Keys that start with a space only prepare, and are not timed."""
    for title, keys in actions.items():
        replies = [(key, explorer.press(key.removeprefix(" "))) for key in keys]
        show_latency(title + suffix, [reply for key, reply in replies if not key.startswith(" ")])


def time_keys(path: Path, changes: Actions, others: Actions, jobs: list[str]) -> None:
    """`changes` make new figures. While `jobs` run, the cursor is moved."""
    print(f"\nkeys on {path.name}, to the last byte that they cause")
    explorer = Explorer(PROWL, path)
    print(f"  {'peak once all panes are filled':42}{explorer.peak():6.0f} MB")
    explorer.press("1gt" + ONLY_THIS_PANE)
    time_actions(explorer, changes, ", list alone")
    explorer.press(ONLY_THIS_PANE)
    time_actions(explorer, others if QUICK else {**changes, **others})
    with tempfile.TemporaryDirectory() as folder:
        replies_during = [
            reply
            for number, job in enumerate(jobs * REPEATS)
            for reply in explorer.press_during(job.replace("FILE", f"{folder}/{number}"), "jk")
        ]
    show_latency("move while a job runs", replies_during)
    print(f"  {'peak after these keys':42}{explorer.peak():6.0f} MB", flush=True)
    explorer.close()


def command(line: str) -> list[str]:
    return [f" :{line}", ENTER]


MOVES = [" gg"] + ["j"] * (30 if QUICK else 300)
SORTS = ["s"] * 5 * REPEATS + [f" :sort self{ENTER}"]
HIDES = [" ggj"] + (["x"] * 2 + ["u"] * 2) * REPEATS
JOBS = [f":write FILE.callgrind{ENTER}", "x", "u"]


def bench_callgrind(path: Path) -> None:
    compare_with_kcachegrind(path)
    reports: dict[str, Contender] = {
        "prowl --report": lambda: run(PROWL, "--report", path),
        "prowl --report --base": lambda: run(PROWL, "--report", "--base", path, path),
        "prowl --report=callgrind": lambda: run(PROWL, "--report=callgrind", path),
    }
    compare(f"{path.name}, compared and exported", reports, "prowl --report", rounds=3)
    changes = {
        "sort": SORTS,
        "filter": [key for word in ("tree", "^gimple.*fold", "xyz", "") for key in (" &\x15", word + ENTER)],
        "change event": (command("event Dr") + command("event CEst") + command("event Ir")) * REPEATS,
        "hide, and undo": HIDES,
        "toggle a part": [" p"] + ["i"] * 8 + [" q"],
    }
    others = {
        "move, with callers and source": MOVES,
        "follow a caller, and back": [f" {TAB}"] + [ENTER] * 8 + [BACK] * 8 + [" \x1b[Z"],
        "open a tab": [key for tab in "2356" for key in (f"{tab}gt", " 1gt")],
    }
    time_keys(path, changes, others, JOBS)


def bench_xdebug(path: Path) -> None:
    compare_with_kcachegrind(path)
    if QUICK:
        return
    streams: dict[str, Contender] = {
        "prowl --report, piped": lambda: run(PROWL, "--report", piped=[path]),
        "prowl --report, piped ten times over": lambda: run(PROWL, "--report", piped=[path] * 10),
    }
    compare(f"{path.name} from a pipe", streams, "prowl --report, piped", rounds=3)
    packed = BUILD / f"{path.name}.gz"
    if not packed.exists():
        packed.write_bytes(subprocess.run(["gzip", "-c", path], capture_output=True, check=True).stdout)
    gzip: dict[str, Contender] = {
        "gzip -t": lambda: run("gzip", "-t", packed),
        "prowl --report": lambda: run(PROWL, "--report", packed),
    }
    compare(packed.name, gzip, "gzip -t")


RANGES = ("1ms..", "2ms..9s", "3ms..", "..")
WINDOWS = [key for times in RANGES for key in command(f"range {times}")] * REPEATS
PAN_AND_ZOOM = [" 4gt"] + (["+"] * 12 + ["l"] * 10 + ["h"] * 10 + ["-"] * 12) * REPEATS + [" 1gt"]
TABS = [key for tab in "23456" for key in (f"{tab}gt", " 1gt")]
CHANGES = {"sort": SORTS, "new window": WINDOWS, "hide, and undo": HIDES}
OTHERS = {"move": MOVES, "open a tab": TABS}


def bench_perf_text(path: Path) -> None:
    compare(path.name, loads(path), "wc -l", rounds=11)
    threads = [key for rows in ("1-20", "all") * 4 for key in command(f"parts {rows}")]
    time_keys(path, {**CHANGES, "new threads": threads}, OTHERS, JOBS)


def compare_with(path: Path, peer: str, *arguments: object, options: tuple[str, ...] = ()) -> None:
    contenders: dict[str, Contender] = {
        peer: lambda: run(*peer.split(), *arguments, path),
        " ".join(["prowl --report", *options]): lambda: run(PROWL, "--report", *options, path),
        "prowl explorer, first screen": lambda: Explorer(PROWL, *options, path).close(),
    }
    compare(path.name, contenders, peer)


def bench_perf_data(path: Path) -> None:
    compare_with(path, "perf report --no-children -g none", "--stdio", "-i")
    time_keys(path, CHANGES, OTHERS, JOBS)


def bench_dwarf(path: Path) -> None:
    compare_with(path, "perf script --no-inline", "-i", options=("--inline",))


def bench_heaptrack(path: Path) -> None:
    compare_with(path, "heaptrack_print")
    time_keys(path, CHANGES, OTHERS, JOBS)


def bench_jfr(path: Path) -> None:
    compare_with(path, "jfr summary")
    time_keys(path, CHANGES, OTHERS, JOBS)


def bench_json(path: Path) -> None:
    compare(path.name, {**loads(path), "json_verify": lambda: run("json_verify", stdin=path)}, "json_verify")
    time_keys(path, CHANGES, {**OTHERS, "pan and zoom": PAN_AND_ZOOM}, JOBS + [f":slices{ENTER}", "q"])


def bench_qtd(path: Path) -> None:
    compare(path.name, {**loads(path), "xmlwf": lambda: run("xmlwf", path)}, "xmlwf")
    time_keys(path, CHANGES, {**OTHERS, "pan and zoom": PAN_AND_ZOOM}, JOBS + [f":slices{ENTER}", "q"])


def bench_link(path: Path) -> None:
    compare(path.name, loads(path), "wc -l", rounds=21)
    print(f"\nbytes sent at 120x40 on {path.name}")
    explorer = Explorer(PROWL, "--map-path=/opt/demo/src=tests/data/callgrind/src", path)
    print(f"  {'idle for 2 s':42}{explorer.press('', 2).size:6}")
    sizes = [explorer.press("j").size for _ in range(60)]
    print(f"  {'select another function, median':42}{statistics.median(sizes):6.0f}")
    print(f"  {'200 keys at once':42}{explorer.press('j' * 150 + 'k' * 50).size:6}")
    explorer.press(f"gg/^main{ENTER}{ENTER}gg")
    sizes = [explorer.press(key, 0.2).size for key in "j" * 25 + "k" * 25]
    print(f"  {'move in the source pane, most':42}{max(sizes):6}")
    explorer.press(f":function dl_main{ENTER}\x17k\x17l\x17j")
    sizes = [explorer.press("j", 0.2).size for _ in range(30)]
    print(f"  {'move in the callees pane, median':42}{statistics.median(sizes):6.0f}")
    print(f"  {'the same, most (it scrolls)':42}{max(sizes):6}")
    explorer.close()


def bench_sections(program: Path) -> None:
    print("\nsection recorder", flush=True)
    subprocess.run([program], check=True)


SECTIONS: dict[str, tuple[Callable[[Path], None], Path]] = {
    "callgrind": (bench_callgrind, DATA / "big.callgrind"),
    "xdebug": (bench_xdebug, DATA / "big.xdebug"),
    "wide": (compare_with_kcachegrind, DATA / "big.wide.xdebug"),
    "perf": (bench_perf_text, DATA / "big.perf.txt"),
    "perf-data": (bench_perf_data, DATA / "big.perf.data"),
    "dwarf": (bench_dwarf, DATA / "big.dwarf.data"),
    "heaptrack": (bench_heaptrack, DATA / "big.heaptrack.zst"),
    "jfr": (bench_jfr, DATA / "big.jfr"),
    "json": (bench_json, DATA / "big.json"),
    "qtd": (bench_qtd, DATA / "big.qtd"),
    "live": (lambda data: live.measure(BUILD, data, QUICK), DATA),
    "link": (bench_link, SMALL),
    "sections": (bench_sections, BUILD / "tests/bench/section_cost"),
}

wanted, started = sys.argv[3:] or list(SECTIONS), time.perf_counter()
for position, section in enumerate(wanted, 1):
    bench, subject = SECTIONS[section]
    print(f"\n[{position}/{len(wanted)}, {time.perf_counter() - started:.0f} s] {section}", flush=True)
    if subject.exists():
        bench(subject)
    else:
        print(f"\n{subject} is missing")
print(f"\nthat took {time.perf_counter() - started:.0f} s")
