"""Prints call trees as GHC's runtime does, for the tests of its reports."""
import json
from dataclasses import dataclass, field

from support import report

METRICS = ("time", "alloc")


@dataclass
class Node:
    label: str
    time: int = 0
    alloc: int = 0
    entries: int = 0
    children: list = field(default_factory=list)
    module: str = "M"
    span: str = "M.hs:1:1-9"

    @property
    def centre(self):
        return (self.label, self.module, self.span)

    def walk(self, above=()):
        """(path of names, node) in preorder."""
        path = (*above, f"{self.module}.{self.label}")
        yield path, self
        for child in self.children:
            yield from child.walk(path)

    def total(self, metric):
        return getattr(self, metric) + sum(child.total(metric) for child in self.children)

    def costs(self, metric):
        return {" > ".join(path): (getattr(node, metric), node.total(metric))
                for path, node in self.walk()}

    def flat(self, metric):
        sums = {}
        for _, node in self.walk():
            sums[node.centre] = sums.get(node.centre, 0) + getattr(node, metric)
        return sums


def percent(cost, total):
    return f"{cost / total * 100 if total else 0:.1f}"


def summary(root):
    """{cost centre: [ticks, bytes]} for those with more than 1% of either."""
    flats = [root.flat(metric) for metric in METRICS]
    totals = [root.total(metric) for metric in METRICS]
    return {centre: [flat[centre] for flat in flats] for centre in flats[0]
            if any(flat[centre] > total // 100 for flat, total in zip(flats, totals))}


def text_report(root, exact=True, interval=1000):
    """A report as -P prints it, or if not `exact`, as -p does."""
    totals = [root.total(metric) for metric in METRICS]
    rows = [(" " * (len(path) - 1) + node.label, node) for path, node in root.walk()]
    widths = [max(11, *(len(label) for label, _ in rows)),
              max(6, *(len(node.module) for _, node in rows)),
              max(3, *(len(node.span) for _, node in rows))]

    def names(*cells):
        return " ".join(cell.ljust(width) for cell, width in zip(cells, widths))

    def shares(costs):
        return "".join(percent(cost, total).rjust(7) for cost, total in zip(costs, totals))

    def counts(costs):
        return f"  {costs[0]:5} {costs[1]:9}" if exact else ""

    heading, more = names("COST CENTRE", "MODULE", "SRC"), "  ticks     bytes" * exact
    lines = ["\tTue Mar  9 10:15 2021 Time and Allocation Profiling Report  (Final)", "",
             "\t   demo +RTS -p -RTS input", "",
             f"\ttotal time  =        9.99 secs   ({totals[0]} ticks @ {interval} us, 1 processor)",
             f"\ttotal alloc = {totals[1]:,} bytes  (excludes profiling overheads)", "",
             f"{heading}  %time %alloc{more}", ""]
    lines += [names(*centre) + shares(costs) + counts(costs)
              for centre, costs in summary(root).items()]
    lines += ["", "", " " * len(heading) + "                   individual      inherited",
              f"{heading} no.      entries  %time %alloc   %time %alloc{more}", ""]
    for number, (label, node) in enumerate(rows):
        own = [node.time, node.alloc]
        lines.append(f"{names(label, node.module, node.span)} {number:4} {node.entries:11}"
                     f"{shares(own)} {shares([node.total(m) for m in METRICS])}{counts(own)}")
    return ("\n".join(lines) + "\n").encode()


def json_report(root, **layout):
    ids = {centre: number for number, centre in enumerate(root.flat("time"), 1)}

    def convert(node):
        return {"id": ids[node.centre], "entries": node.entries, "alloc": node.alloc,
                "ticks": node.time, "children": [convert(child) for child in node.children]}

    return json.dumps({
        "program": "demo", "arguments": ["./demo", "input"], "rts_arguments": ["-pj"],
        "total_ticks": root.total("time"), "tick_interval": 1000,
        "total_alloc": root.total("alloc"),
        "cost_centres": [{"id": number, "label": label, "module": module, "src_loc": span,
                          "is_caf": False} for (label, module, span), number in ids.items()],
        "profile": convert(root)}, **layout).encode()


def random_tree(random, size):
    """Costs span orders of magnitude, so that most rows of a large tree print 0.0."""
    labels = [f"f{number}" for number in range(random.choice([4, 12, 60, 400]))]
    ticks, skew = random.choice([0.3, 2, 40, 5000]), random.choice([0.5, 1.5, 3])
    nodes = [Node("MAIN", module="MAIN", span="<built-in>", alloc=random.randrange(900))]
    for _ in range(size):
        parent = random.choice(nodes[-6:] if random.random() < 0.5 else nodes)
        label = random.choice(labels)
        if all(child.label != label for child in parent.children):
            nodes.append(Node(label, int(ticks * random.lognormvariate(0, skew)),
                              8 * int(100 * random.lognormvariate(0, skew)),
                              int(random.lognormvariate(2, 3))))
            parent.children.append(nodes[-1])
    return nodes[0]


def view(name, source, metric="time", *args):
    """A whole report of a file, or of the bytes of one."""
    args = ("--metric", metric, "--limit", 0, "--min", 0, *args)
    if isinstance(source, bytes):
        return report(name, *args, stdin=source)
    return report(name, *args, source)
