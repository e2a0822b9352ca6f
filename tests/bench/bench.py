"""Measures prowl beside its peers, in one run.

    bench.py BUILD DATA [SECTION]...

It needs GNU time; `make deps bench` installs that and the small peers.
"""

import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Callable

from measure import Contender, race, run, run_until_idle
from terminal import Explorer, Reply

BUILD, DATA = Path(sys.argv[1]), Path(sys.argv[2])
PROWL = BUILD / "prowl"
SMALL = Path("tests/data/callgrind/default.callgrind")
ROUNDS = 5
ENTER, BACK, TAB = "\r", "\x0f", "\t"


def compare(title: str, contenders: dict[str, Contender], peer: str, rounds: int = ROUNDS) -> None:
    """A contender is named after its program, and left out if that is not installed."""
    present = {name: one for name, one in contenders.items() if shutil.which(program_of(name))}
    results = race(present, rounds)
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


def time_keys(path: Path, actions: dict[str, list[str]], *options: object) -> None:
    """Keys that start with a space only prepare, and are not timed."""
    print(f"\nkeys on {path.name}, to the last byte of the frame")
    explorer = Explorer(PROWL, *options, path)
    for title, keys in actions.items():
        replies = [(key, explorer.press(key.removeprefix(" "))) for key in keys]
        show_latency(title, [reply for key, reply in replies if not key.startswith(" ")])
    explorer.close()


def command(line: str) -> list[str]:
    return [f" :{line}", ENTER]


def bench_callgrind(path: Path) -> None:
    compare_with_kcachegrind(path)
    both: dict[str, Contender] = {
        "prowl --report": lambda: run(PROWL, "--report", path),
        "prowl --report --base": lambda: run(PROWL, "--report", "--base", path, path),
    }
    compare(f"{path.name} against itself", both, "prowl --report")
    actions = {
        "move, with callers and source": ["j"] * 300,
        "follow a caller, and back": [f" {TAB}"] + [ENTER] * 8 + [BACK] * 8 + [" \x1b[Z"],
        "sort": ["s"] * 12,
        "filter": [key for word in ("tree", "^gimple.*fold", "xyz", "") for key in (" &\x15", word + ENTER)],
        "change event": (command("event Dr") + command("event CEst") + command("event Ir")) * 3,
        "toggle a part": [" p"] + ["i"] * 8 + [" q"],
        "list events": ["e", " q"] * 3,
        "open a tab": [key for tab in "2356" for key in (f"{tab}gt", " 1gt")],
    }
    time_keys(path, actions)


def bench_xdebug(path: Path) -> None:
    compare_with_kcachegrind(path)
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


WINDOWS = [key for window in ("1ms..", "2ms..9s", "3ms..", "..") * 2 for key in command(f"range {window}")]
PAN_AND_ZOOM = [" 4gt"] + (["+"] * 12 + ["l"] * 10 + ["h"] * 10 + ["-"] * 12) * 3 + [" 1gt"]


def bench_perf_text(path: Path) -> None:
    compare(path.name, loads(path), "wc -l", rounds=11)
    threads = [key for rows in ("1-20", "all") * 4 for key in command(f"parts {rows}")]
    time_keys(path, {"new window": WINDOWS, "new threads": threads})


def bench_perf_data(path: Path) -> None:
    contenders: dict[str, Contender] = {
        "perf script --no-inline": lambda: run("perf", "script", "--no-inline", "-i", path),
        "prowl --report": lambda: run(PROWL, "--report", path),
    }
    compare(path.name, contenders, "perf script --no-inline")


def bench_json(path: Path) -> None:
    compare(path.name, {**loads(path), "json_verify": lambda: run("json_verify", stdin=path)}, "json_verify")
    time_keys(path, {"pan and zoom": PAN_AND_ZOOM, "new window": WINDOWS})


def bench_qtd(path: Path) -> None:
    compare(path.name, {**loads(path), "xmlwf": lambda: run("xmlwf", path)}, "xmlwf")
    time_keys(path, {"pan and zoom": PAN_AND_ZOOM, "new window": WINDOWS})


def bench_link(path: Path) -> None:
    compare(path.name, loads(path), "wc -l", rounds=21)
    print(f"\nbytes sent at 120x40 on {path.name}")
    explorer = Explorer(PROWL, "--map-path=/opt/demo/src=tests/data/callgrind/src", path)
    print(f"  {'idle for 2 s':42}{explorer.press('').size:6}")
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
    "perf": (bench_perf_text, DATA / "big.perf.txt"),
    "perf-data": (bench_perf_data, DATA / "big.perf.data"),
    "json": (bench_json, DATA / "big.json"),
    "qtd": (bench_qtd, DATA / "big.qtd"),
    "link": (bench_link, SMALL),
    "sections": (bench_sections, BUILD / "tests/bench/section_cost"),
}

for section in sys.argv[3:] or SECTIONS:
    bench, subject = SECTIONS[section]
    if subject.exists():
        bench(subject)
    else:
        print(f"\n{subject} is missing")
