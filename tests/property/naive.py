"""A profile as a plain list of stacks, and every view and filter defined on that list."""
import json
from collections import Counter, namedtuple

Stack = namedtuple("Stack", "frames ticks alloc entries")
FIELDS = {"time": "ticks", "alloc": "alloc", "entries": "entries"}
# A frame is a name, and for a namesake the file that it is in. Generated names lead to their origins.
ORIGINS = {"B.$wh": "B.h", "B.$w$sh2": "B.h", "C.main3": "C.main"}
NAMES = ["A.f", "A.g", "B.f", "B.h", "B.Sub.k", "C.go @ One", "C.go @ Two", "C.main", *ORIGINS]


def name_of(frame):
    return frame.partition(" @ ")[0]


def frame_of(row):
    """The frame that a row of a report stands for."""
    return f"C.go @ {row['location'].partition('.')[0]}" if row["name"] == "C.go" else row["name"]


def location_of(frame, line):
    return "<no location info>" if frame in ORIGINS else f"{frame.partition(' @ ')[2] or module_of(frame)}.hs:{line}:1-9"


def random_stacks(rng):
    """Few names and long stacks, so that direct and mutual recursion abound."""
    names = rng.sample(NAMES, rng.randint(2, len(NAMES)))
    return [Stack(("MAIN.MAIN", *rng.choices(names, k=rng.randint(0, 7))), rng.choice([0, 1, 2, 30]),
                  rng.choice([0, 8, 2 ** 54 + 1]), rng.randint(0, 9))
            for _ in range(rng.randint(1, 40))]


def ghc_json(stacks, rng, interval=1000, line=None):
    """The stacks as a GHC JSON report, with ids that differ from call to call, as lines do unless one is given."""
    names = ["MAIN.MAIN", *rng.sample(NAMES, len(NAMES))]
    root = {"id": 1, "entries": 0, "alloc": 0, "ticks": 0, "children": []}
    for stack in stacks:
        node = root
        for name in stack.frames[1:]:
            child = next((c for c in node["children"] if names[c["id"] - 1] == name), None)
            if child is None:
                child = {"id": names.index(name) + 1, "entries": 0, "alloc": 0, "ticks": 0, "children": []}
                node["children"].append(child)
            node = child
        for field in FIELDS.values():
            node[field] += getattr(stack, field)
    centres = [{"id": number, "label": name_of(name).rpartition(".")[2], "module": module_of(name),
                "src_loc": location_of(name, line or rng.randint(1, 99)), "is_caf": False}
               for number, name in enumerate(names, 1)]
    return json.dumps({"program": "p", "arguments": ["p"], "total_ticks": total(stacks, "time"),
                       "tick_interval": interval, "total_alloc": total(stacks, "alloc"),
                       "cost_centres": centres, "profile": root})


def module_of(name):
    return name.rpartition(".")[0] or name


def cost(stack, metric):
    return getattr(stack, FIELDS[metric])


def total(stacks, metric):
    return sum(cost(stack, metric) for stack in stacks)


def tally(stacks, metric, own_keys, all_keys):
    """{key: (self, total)} without the rows that cost nothing. A count's total is its self."""
    own, every = Counter(), Counter()
    for stack in stacks:
        for key in own_keys(stack.frames):
            own[key] += cost(stack, metric)
        for key in set((own_keys if metric == "entries" else all_keys)(stack.frames)):
            every[key] += cost(stack, metric)
    return {key: (own[key], value) for key, value in every.items() if value}


def prefixes(frames):
    return [" > ".join(frames[:depth + 1]) for depth in range(len(frames))]


def tree(stacks, metric):
    return tally(stacks, metric, lambda frames: prefixes(frames)[-1:], prefixes)


def flat(stacks, metric):
    return tally(stacks, metric, lambda frames: frames[-1:], lambda frames: frames)


def inverted(stacks, metric):
    def outward(frames):
        return prefixes(frames[::-1])
    return tally(stacks, metric, outward if metric == "entries" else lambda frames: frames[-1:], outward)


def neighbours(stacks, metric, name, side):
    def through(frames):
        calls = zip(frames, frames[1:]) if side == "callees" else zip(frames[1:], frames)
        return [other for own, other in calls if own == name]
    return tally(stacks, metric, lambda frames: through(frames[-2:]), through)


def fold_recursion(frames):
    folded = []
    for frame in frames:
        folded[folded.index(frame) if frame in folded else len(folded):] = [frame]
    return tuple(folded)


def group_by_module(frames):
    modules = [module_of(frame) for frame in frames]
    return tuple(module for i, module in enumerate(modules) if i == 0 or module != modules[i - 1])


def by_origin(stacks):
    """A call from one part of a function to another makes one frame, and true recursion two."""
    def merged(frames):
        origins = [ORIGINS.get(frame, frame) for frame in frames]
        return tuple(origin for i, origin in enumerate(origins)
                     if i == 0 or origin != origins[i - 1] or frames[i] == frames[i - 1])
    return [stack._replace(frames=merged(stack.frames)) for stack in stacks]


def apply_filter(stacks, option, names):
    """`names` is what the filter's pattern matches, or for --subtree its path."""
    result = []
    for stack in stacks:
        frames = stack.frames
        hits = [i for i, frame in enumerate(frames) if frame in names]
        if option == "--focus" and hits:
            result.append(stack._replace(frames=frames[hits[0]:]))
        elif (option == "--keep" and hits) or (option == "--drop" and not hits):
            result.append(stack)
        elif option == "--hide":
            result.append(stack._replace(frames=tuple(f for f in frames if f not in names),
                                         entries=0 if len(frames) - 1 in hits else stack.entries))
        elif option == "--subtree" and frames[:len(names)] == names:
            result.append(stack._replace(frames=frames[len(names) - 1:]))
        elif option == "--fold-recursion":
            result.append(stack._replace(frames=fold_recursion(frames)))
        elif option == "--group":
            result.append(stack._replace(frames=group_by_module(frames)))
    return result
