#!/usr/bin/env python3
"""Times proftui through the command line and the screen, and prints Markdown tables."""
import argparse
import shutil
import statistics
import sys
from pathlib import Path
from typing import Callable, Iterator, NamedTuple

sys.dont_write_bytecode = True
import inputs  # noqa: E402
from measure import Command, Screen, output_bytes, seconds_of, usage_of  # noqa: E402

SMALL = inputs.HERE.parent / "examples" / "pandoc.prof.gz"
Row = list[str]
Steps = list[tuple[str, str]]


class Bench(NamedTuple):
    program: Path
    large: Path
    tenfold: Path
    shapes: Path
    timed: dict[str, Path]


class Goal(NamedTuple):
    """`factor` is how many times faster than the peer, or without one how many times `wc -l`."""
    file: str
    factor: float
    megabytes: int
    peer: str = ""


HOT_LIST = "llvm-profdata-19 show --sample --hot-func-list --function=none {file}"
PERF_REPORT = "perf report -f --stdio --children -g none -i {folder}/big.perf.data"
GOALS = [
    Goal("big-P.prof", 3.5, 60),
    Goal("big-pj.prof", 5, 60),
    Goal("big.eventlog", 20, 60, "ghc-events inc {file}"),
    Goal("runtime.eventlog", 35, 160, "ghc-events inc {file}"),
    Goal("gmon.out", 40, 31, "gprof -b -p {folder}/big {file}"),
    Goal("big.proftext", 12, 160, HOT_LIST),
    Goal("big.extbinary.prof", 12, 160, HOT_LIST),
    Goal("big.perf.data", 15, 160, PERF_REPORT),
    Goal("big.perf.txt", 12, 160, PERF_REPORT),
    Goal("big.dwarf.data", 5, 100, "samply import --save-only -o {folder}/samply.json.gz {file}"),
    Goal("big.folded", 7, 120),
    Goal("big.allocs.pb.gz", 30, 230, "go tool pprof -top {file}"),
    Goal("big.callgrind.out", 70, 48, "callgrind_annotate --auto=no {file}"),
    Goal("big.cpuprofile", 11, 60),
    Goal("big.heaptrack.zst", 15, 240, "heaptrack_print {file}"),
    Goal("clang.heaptrack.zst", 15, 240, "heaptrack_print {file}"),
    Goal("big.jfr", 15, 90, "jfr print {file}"),
    Goal("big.trace.json", 12, 160),
]

# Each step is a label and its keys; the slowest key counts. Steps with no label only prepare.
STEPS = [
    ("move", "jjjkk"), ("close, open", "hhhll"), ("page", "\x06\x06\x02"), ("", "g"), ("open all", "*"),
    ("last row", "Gg"), ("", "H"), ("search key", "/eck"), ("", "\r"), ("next match", "nnnN"), ("", "\x1bgH"),
    ("inverted", "2"), ("open inverted", "lll"), ("flat", "3"), ("metric", "="), ("sort", "sI"), ("flame", "4"),
    ("", "1"), ("unfold chains", "zZZ"), ("callers", "c"), ("", "q"), ("zoom", "\r"), ("", "u"), ("hide", "m"), ("fold recursion", "r"),
    ("undo", "uu"), ("group", "p"), ("", "u"), ("focus", "f"), ("", "uR"), ("diff", "D"),
]
TIME_STEPS = [
    ("move in a tree with its strip", "jjkk"), ("open the timeline", "6"), ("move", "llJJGgjj"), ("zoom", "++++++"),
    ("move, zoomed in", "\x06\x06\x02G"), ("zoom out", "------"), ("span to span", "kk]]["), ("apply a span", "\r"),
    ("back to the timeline", "6"), ("mark", "g G"), ("apply the whole run as a range", "\r"), ("", "6"),
    ("open the flame chart", "6"), ("move in the chart", "\x1bKKKhkk"), ("zoom in the chart", "++++++++++++++z"),
    ("list the labels", "w"), ("choose a capability", "\r"),
]


def ms(seconds: float) -> str:
    return f"{seconds * 1000:.{1 if seconds < 0.01 else 0}f}"


def opening(bench: Bench, path: Path) -> Command:
    return [bench.program, *([path.with_name("big")] if path.name == "gmon.out" else []), path]


def loading(bench: Bench, path: Path) -> Command:
    reports = {"big.proftext": "hot", "big.extbinary.prof": "hot", "runtime.eventlog": "runtime"}
    return [*opening(bench, path), "--report", reports.get(path.name, "flat"), "--limit", "20"]


def first_screen(command: Command, runs: int = 5) -> float:
    screens = (Screen(command) for _ in range(runs))
    return statistics.median(screen.close() or screen.startup for screen in screens)


def load(bench: Bench) -> Iterator[Row]:
    yield ["Input", "MB", "`wc -l` ms", "Report ms", "First screen ms", "Peer ms", "Result", "Goal", "Peak MB", "Goal MB"]
    for goal in GOALS:
        path = bench.large / goal.file
        ours, floor = usage_of(loading(bench, path), 9), seconds_of(["wc", "-l", path], 9)
        peer = [word.format(file=path, folder=bench.large) for word in goal.peer.split()]
        verdict = ["", f"{ours.seconds / floor:.1f} x `wc -l`", f"at most {goal.factor}"]
        if peer and shutil.which(peer[0]):
            theirs = seconds_of(peer, 3)
            verdict = [f"{ms(theirs)} ({peer[2 if peer[0] == 'go' else 0]})", f"{theirs / ours.seconds:.1f} x faster", f"at least {goal.factor}"]
        elif peer:
            verdict = [f"no {peer[0]}", "", ""]
        yield [f"`{goal.file}`", f"{path.stat().st_size / 1e6:.0f}", ms(floor), ms(ours.seconds), ms(first_screen(opening(bench, path))),
               *verdict, f"{ours.megabytes:.0f}", str(goal.megabytes)]


def scale(bench: Bench) -> Iterator[Row]:
    yield ["Input", "MB", "`wc -l` ms", "Report ms", "Peak MB", "Size x", "Time x", "Memory x"]
    for goal in GOALS:
        small, large = bench.large / goal.file, bench.tenfold / goal.file
        before, after = usage_of(loading(bench, small)), usage_of(loading(bench, large), 3)
        yield [f"`{goal.file}`", f"{large.stat().st_size / 1e6:.0f}", ms(seconds_of(["wc", "-l", large], 3)), ms(after.seconds),
               f"{after.megabytes:.0f}", f"{large.stat().st_size / small.stat().st_size:.1f}",
               f"{after.seconds / before.seconds:.1f}", f"{after.megabytes / before.megabytes:.1f}"]


def shapes(bench: Bench) -> Iterator[Row]:
    yield ["Input", "MB", "`wc -l` ms", "Report ms", "First screen ms", "Peak MB"]
    for path in [SMALL, *sorted(bench.shapes.iterdir())]:
        ours = usage_of(loading(bench, path))
        yield [f"`{path.name}`", f"{path.stat().st_size / 1e6:.2g}" if path.stat().st_size < 1e7 else f"{path.stat().st_size / 1e6:.0f}",
               ms(seconds_of(["wc", "-l", path])), ms(ours.seconds), ms(first_screen(opening(bench, path), 3)), f"{ours.megabytes:.0f}"]


def play(command: Command, steps: Steps, lines: int) -> list[float]:
    screen = Screen(command, lines)
    times = [max(screen.press(key) for key in keys) for _, keys in steps]
    screen.close()
    return times


def slowest_keys(bench: Bench, columns: dict[str, Path], steps: Steps, lines: int = 24) -> Iterator[Row]:
    yield ["Slowest key, ms", *columns]
    results = [list(zip(*(play(opening(bench, path), steps, lines) for _ in range(3)))) for path in columns.values()]
    for index, (label, _) in enumerate(steps):
        if label:
            yield [label, *(ms(statistics.median(result[index])) for result in results)]


def keys(bench: Bench) -> Iterator[Row]:
    columns = {"pandoc": SMALL, "1M nodes": bench.large / "big-pj.prof", "10M nodes": bench.tenfold / "big-pj.prof",
               "wide": bench.shapes / "wide.folded", "deep": bench.shapes / "deep.folded",
               "long names": bench.shapes / "long-names.folded", "dense cycle": bench.shapes / "dense-cycle.callgrind"}
    yield from slowest_keys(bench, columns, STEPS)


def timeline(bench: Bench) -> Iterator[Row]:
    yield from slowest_keys(bench, bench.timed, TIME_STEPS, lines=40)


def output(bench: Bench) -> Iterator[Row]:
    yield ["Output of `big-pj.prof`", "MB", "ms beyond the load"]
    base = [bench.program, bench.large / "big-pj.prof", "--metric", "alloc"]
    loaded = seconds_of([*base, "--report", "info"])
    for arguments in (*(f"--report tree --min 0 --format {form}" for form in ("text", "tsv", "json")),
                      "--report inverted --format json --limit 2000000",
                      *(f"--export - --to {form}" for form in ("ghc-json", "ghc-text", "folded", "speedscope", "pprof", "svg"))):
        command = [*base, *arguments.split()]
        megabytes, seconds = output_bytes(command) / 1e6, seconds_of(command, 3) - loaded
        yield [f"`{arguments}`", f"{megabytes:.0f}", ms(seconds)]


def files(bench: Bench) -> Iterator[Row]:
    yield ["In 1,000 files", "One file ms", "The files ms", "Time x", "Goal"]
    for name, separator in (("big.folded", b"\n"), ("big.perf.txt", b"\n\n")):
        whole = seconds_of(loading(bench, bench.large / name))
        command: Command = [bench.program, "--limit", "20", *inputs.split(bench.large / name, separator, 1000)]
        parts = seconds_of(command)
        yield [f"`{name}`", ms(whole), ms(parts), f"{parts / whole:.1f}", "at most 2"]


TABLES: dict[str, Callable[[Bench], Iterator[Row]]] = {table.__name__: table for table in (load, scale, shapes, keys, timeline, output, files)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=inputs.HERE.parent / "build" / "proftui")
    parser.add_argument("--inputs", type=Path, default=Path.home() / ".cache" / "proftui-bench",
                        help="where the inputs are kept; those that are missing are made (about 24 GB)")
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("tables", nargs="*", default=list(TABLES), help=f"any of {', '.join(TABLES)}")
    options = parser.parse_args()
    folder = options.inputs / f"seed-{options.seed}"
    bench = Bench(options.program.resolve(), folder / "large", folder / "tenfold", folder / "shapes", {})
    if set(options.tables) != {"timeline"}:
        inputs.make_large(bench.large, 1, options.seed)
    if "timeline" in options.tables:
        for millions in (1, 10):
            bench.timed[f"{millions}M samples"] = inputs.make_timed(folder / "timed", millions * 1_000_000, options.seed)
    if {"shapes", "keys"} & set(options.tables):
        inputs.make_shapes(bench.shapes, bench.large, options.seed)
    if {"scale", "keys"} & set(options.tables):
        inputs.make_large(bench.tenfold, 10, options.seed)
    for name in options.tables:
        for index, row in enumerate(TABLES[name](bench)):
            print("| " + " | ".join(row) + " |" + ("" if index else "\n|---" + "|--:" * (len(row) - 1) + "|"), flush=True)
        print()


if __name__ == "__main__":
    main()
