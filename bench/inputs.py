"""The benchmark's inputs: real profiles of generated programs, and awkward shapes."""
import json
import random
import shutil
import struct
import subprocess
from pathlib import Path
from typing import Callable, Iterator

HERE = Path(__file__).resolve().parent


def make_large(folder: Path, times: int, seed: int) -> None:
    """Runs the real profilers, for whatever the folder lacks."""
    runs = [("big.eventlog", "make-ghc", 1_000_000 * times, []), ("big.hot.txt", "make-native", 100 * times, []),
            ("runtime.eventlog", "make-runtime", 100 * times, []),
            ("big.folded", "make-others", 100 * times, ["perf pprof callgrind"]),
            # At ten times the size, heaptrack itself asks for more than 24 GB.
            ("big.jfr", "make-memory", 100 * min(times, 3), []),
            ("big.dwarf.data", "make-dwarf", 100 * times, []),
            ("big.trace.json", "make-trace", 100 * times, []),
            # Node cannot write a profile of more than 512 MB.
            ("big.cpuprofile", "make-others", 100 * min(times, 5), ["node"])]
    for last_file, script, size, parts in runs:
        if not (folder / last_file).exists():
            subprocess.run([HERE / script, folder, str(size), str(seed), *parts], check=True, stdout=subprocess.DEVNULL)


def wide(rng: random.Random) -> Iterator[str]:
    for child in range(1_000_000):
        yield f"main;dispatch;handler_{rng.getrandbits(32):x}_{child} {int(rng.paretovariate(1))}\n"


def deep(rng: random.Random) -> Iterator[str]:
    frames = [f"step_{rng.randrange(5000)}" for _ in range(100_000)]
    for depth in range(10_000, 100_001, 10_000):
        yield ";".join(frames[:depth]) + f" {rng.randint(1, 99)}\n"


def long_names(rng: random.Random) -> Iterator[str]:
    parts = ["std::vector<", "std::pair<", "boost::variant<", "app::detail::Node<", "std::allocator<"]
    for number in range(200_000):
        nesting = "".join(rng.choices(parts, k=30))[:430]
        yield f"main;group_{number % 400};app::run_{number}<{nesting}int{'>' * 31}::operator()(int) {rng.randint(1, 99)}\n"


def dense_cycle(rng: random.Random) -> Iterator[str]:
    """Callgrind: 2,000 functions in one cycle, each calling 100 of the others."""
    yield "events: Ir\nfn=main\n0 1\ncfn=f0\ncalls=1 0\n0 2000000\n"
    for caller in range(2000):
        yield f"fn=f{caller}\n0 1000\n"
        for callee in {(caller + 1) % 2000, *rng.sample(range(2000), 99)}:
            yield f"cfn=f{callee}\ncalls={rng.randint(1, 99)} 0\n0 {rng.randint(1, 5000)}\n"


def calls(callee: str, cost: int) -> str:
    return f"cfn={callee}\ncalls=1 0\n0 {cost}\n"


def call_chain(rng: random.Random, length: int = 50_000) -> Iterator[str]:
    """Callgrind: each function calls the next."""
    costs = [rng.randint(1, 99) for _ in range(length)]
    below = sum(costs)
    yield "events: Ir\n"
    for number, cost in enumerate(costs):
        below -= cost
        yield f"fn=f{number}\n0 {cost}\n" + (calls(f"f{number + 1}", below) if below else "")


def chained_cycles(rng: random.Random, count: int = 2500, size: int = 20) -> Iterator[str]:
    """Callgrind: rings of functions, where two members of each call into the next ring."""
    yield "events: Ir\nfn=main\n0 1\n" + calls("c0_0", count * size * 10)
    for ring in range(count):
        below = (count - 1 - ring) * size * 10
        for member in range(size):
            yield f"fn=c{ring}_{member}\n0 10\n" + calls(f"c{ring}_{(member + 1) % size}", below + 10)
            if below and member in (0, size - 1):
                yield calls(f"c{ring + 1}_{rng.randrange(size)}", below // 2)


def hub_cycle(rng: random.Random, spokes: int = 150_000) -> Iterator[str]:
    """Callgrind: an interpreter's loop, which calls every other function and is called by each."""
    yield "events: Ir\nfn=main\n0 1\n" + calls("eval", spokes * 20) + f"fn=eval\n0 {spokes * 10}\n"
    yield from (calls(f"op{spoke}", rng.randint(20, 5000)) for spoke in range(spokes))
    yield from (f"fn=op{spoke}\n0 10\n" + calls("eval", rng.randint(10, 5000)) for spoke in range(spokes))


def cpu_profile(frames: list[tuple[str, int]], parents: list[int], rng: random.Random) -> Iterator[str]:
    """V8: a node for each name and line, under an earlier node or under 0, with one sample."""
    children: list[list[int]] = [[] for _ in range(len(frames) + 1)]
    for node, parent in enumerate(parents, 1):
        children[parent].append(node + 1)
    nodes = [{"id": node + 1, "callFrame": {"functionName": name, "url": "app.js", "lineNumber": line},
              "children": children[node]} for node, (name, line) in enumerate([("(root)", 0), *frames])]
    deltas = [rng.randint(90, 110) for _ in frames]
    yield json.dumps({"nodes": nodes, "startTime": 0, "endTime": sum(deltas) + 100,
                      "samples": list(range(2, len(frames) + 2)), "timeDeltas": deltas})


def recursion(rng: random.Random, depth: int = 50_000) -> Iterator[str]:
    """One function that calls itself, with a cost at every level."""
    return cpu_profile([("main", 1)] + [("descend", 2)] * depth, list(range(depth + 1)), rng)


def comb(rng: random.Random, depth: int = 50_000) -> Iterator[str]:
    """A deep stack of assorted functions, each of which also calls a leaf."""
    spine = [(f"step_{rng.randrange(5000)}", 1) for _ in range(depth)]
    return cpu_profile(spine + [("leaf", 2)] * depth, [*range(depth), *range(1, depth + 1)], rng)


def namesakes(rng: random.Random, count: int = 100_000) -> Iterator[str]:
    """Functions that only their lines tell apart."""
    lines = rng.sample(range(2, 10 * count), count)
    return cpu_profile([("main", 1)] + [("callback", line) for line in lines], [0] + [1] * count, rng)


def many_threads(rng: random.Random, count: int = 50_000) -> Iterator[str]:
    """perf script: four samples from each thread."""
    for sample in range(4 * count):
        thread = sample % count + 1
        yield (f"worker-{thread} {thread} {1 + sample / 10_000:.6f}: 1 cycles:\n"
               f"\t401 f{rng.randrange(100)} (/bin/app)\n\t301 main (/bin/app)\n\n")


def many_spans(rng: random.Random, count: int = 50_000) -> Iterator[str]:
    """A trace whose spans all have their own names: nested on one thread, and side by side on another."""
    nested = [{"name": f"outer {span}", "ph": "X", "pid": 1, "tid": 1, "ts": 5 * span, "dur": 10 * (count - span)}
              for span in range(count)]
    apart = [{"name": f"task {span}", "ph": "X", "pid": 1, "tid": 2, "ts": 10 * span, "dur": rng.randint(1, 9)}
             for span in range(count)]
    yield json.dumps({"traceEvents": nested + apart})


def heap(rng: random.Random) -> Iterator[str]:
    yield 'JOB "big +RTS -hc"\nDATE "today"\nSAMPLE_UNIT "seconds"\nVALUE_UNIT "bytes"\n'
    bodies = ["".join(f"({band})f{band}/g{band % 70}/main\t{int(rng.paretovariate(1) * 16)}\n" for band in range(5000))
              for _ in range(20)]
    for census in range(10_000):
        yield f"BEGIN_SAMPLE {census / 10:.2f}\n{rng.choice(bodies)}END_SAMPLE {census / 10:.2f}\n"


def shuffled(path: Path, rng: random.Random) -> Iterator[str]:
    lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
    rng.shuffle(lines)
    return iter(lines)


def rounded(path: Path) -> Iterator[str]:
    """A -P report without its last two columns is the -p report of the same tree."""
    with path.open(encoding="utf-8") as lines:
        for line in lines:
            is_row = len(line.split()) > 5 and not line.startswith("\t")
            yield line.rsplit(None, 2)[0] + "\n" if is_row else line.replace("+RTS -P", "+RTS -p")


def split(path: Path, separator: bytes, count: int) -> list[Path]:
    """The file's records, dealt out in order to so many files beside it."""
    folder = path.with_name(path.name + ".parts")
    parts = [folder / f"{index:04}" for index in range(count)]
    if not parts[-1].exists():
        folder.mkdir(exist_ok=True)
        records = path.read_bytes().rstrip(b"\n").split(separator)
        for index, part in enumerate(parts):
            chosen = records[len(records) * index // count:len(records) * (index + 1) // count]
            part.write_bytes(separator.join(chosen) + separator)
    return parts


def make_shapes(folder: Path, large: Path, seed: int) -> None:
    shapes: dict[str, Callable[[random.Random], Iterator[str]]] = {
        "shuffled.folded": lambda rng: shuffled(large / "big.folded", rng),
        "big-p.prof": lambda _: rounded(large / "big-P.prof"),
        "wide.folded": wide, "deep.folded": deep, "long-names.folded": long_names,
        "chain.callgrind": call_chain, "chained-cycles.callgrind": chained_cycles, "hub-cycle.callgrind": hub_cycle,
        "recursion.cpuprofile": recursion, "comb.cpuprofile": comb, "namesakes.cpuprofile": namesakes,
        "threads.perf.txt": many_threads, "spans.trace.json": many_spans,
        "dense-cycle.callgrind": dense_cycle, "big.hp": heap}
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in shapes.items():
        if not (folder / name).exists():
            with (folder / "partial").open("w", encoding="utf-8") as out:
                out.writelines(lines(random.Random(seed)))
            shutil.move(folder / "partial", folder / name)
    for packer, ending in (("gzip", "gz"), ("zstd", "zst")):
        if not (packed := folder / f"big-P.prof.{ending}").exists():
            packed.write_bytes(subprocess.check_output([packer, "-c", large / "big-P.prof"]))


def event(kind: int, time: int, payload: bytes) -> bytes:
    """Of a type whose events say their own size."""
    return struct.pack(">HQH", kind, time, len(payload)) + payload


def timed_samples(count: int, rng: random.Random) -> Iterator[bytes]:
    """An eventlog: 16 capabilities, 100,000 stacks, and 20 phases that each have their own. Each capability's
    samples come in runs of a thousand, so that they are out of order."""
    capabilities, run, phases, tick = 16, 1000, 20, 1_000_000
    sizes = {58: 0xFFFF, 161: 0xFFFF, 167: 0xFFFF, 168: 8}
    types = b"".join(b"etb\0" + struct.pack(">HHII", kind, size, 0, 0) + b"ete\0" for kind, size in sizes.items())
    yield b"hdrbhetb" + types + b"hetehdredatb" + struct.pack(">HQQ", 168, 0, tick)
    for centre in range(1, 5001):
        yield event(161, 0, struct.pack(">I", centre) + f"f{centre}\0M{centre % 50}\0M.hs:{centre}:1\0\0".encode())

    ticks = count // capabilities // phases
    for phase in range(phases):
        yield event(58, phase * ticks * tick, f"phase {phase}".encode())
        stacks = [struct.pack(">B4I", 4, rng.randint(200, 5000), rng.randint(100, 140), rng.randint(30, 37), phase + 1)
                  for _ in range(5000)]
        for first in range(phase * ticks, (phase + 1) * ticks, run):
            times = range(first, min(first + run, (phase + 1) * ticks))
            for capability in range(capabilities):
                yield b"".join(event(167, time * tick, struct.pack(">IQ", capability, time) + stack)
                               for time, stack in zip(times, rng.choices(stacks, k=run)))
    yield b"\xff\xff"


def make_timed(folder: Path, count: int, seed: int) -> Path:
    path = folder / f"{count}-samples.eventlog"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / "partial").open("wb") as out:
            out.writelines(timed_samples(count, random.Random(seed)))
        shutil.move(folder / "partial", path)
    return path
