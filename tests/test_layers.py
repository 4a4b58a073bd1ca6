"""Includes inside ui/ point one way, as docs/architecture.md draws them, and builders keep their fields."""
import graphlib
import re
import unittest

from support import ROOT

# From the bottom up. A file includes only its own layer's folder or file, and those of lower layers.
LAYERS = [("terminal", "outline"), ("widgets",), ("state",), ("tabs", "panes"), ("browser", "heading"),
          ("commands", "screen"), ("following",), ("actions",), ("ui",)]
HEIGHT = {part: height for height, parts in enumerate(LAYERS) for part in parts}


def includes():
    """Each module, such as "tabs/columns", with the others that its two files include."""
    modules = {}
    for path in (ROOT / "ui").rglob("*.[ch]"):
        module = str(path.relative_to(ROOT / "ui").with_suffix(""))
        found = re.findall(r'(?m)^#include "ui/(.*)\.h"', path.read_text(encoding="utf-8"))
        modules.setdefault(module, set()).update(set(found) - {module})
    return modules


def part_of(module):
    return module.split("/")[0]


class Layers(unittest.TestCase):
    def test_every_part_has_a_layer(self):
        self.assertEqual({part_of(module) for module in includes()}, set(HEIGHT))

    def test_no_include_points_up_or_across(self):
        wrong = [f"{module} includes {other}" for module, others in includes().items() for other in others
                 if part_of(other) != part_of(module) and HEIGHT[part_of(other)] >= HEIGHT[part_of(module)]]
        self.assertEqual(wrong, [])

    def test_no_modules_include_each_other(self):
        modules = includes()
        # steps.h is the private header of the outline's own files.
        modules["outline/outline"].discard("outline/steps")
        order = list(graphlib.TopologicalSorter(modules).static_order())
        self.assertCountEqual(order, modules)

    def test_only_the_terminal_knows_curses(self):
        users = {path.parent.name for path in (ROOT / "ui").rglob("*.[ch]") if b"<curses.h>" in path.read_bytes()}
        self.assertEqual(users, {"terminal"})


def field_uses(code):
    """Each use of a field of anything that `code` declares as a builder, or that is called one."""
    code = re.sub(r'(?s)/\*.*?\*/|"(?:\\.|[^"\\\n])*"', "", code)
    uses = [r"builder(?:\.|->)"]
    for star, name in re.findall(r"struct (?:graph_)?builder (\*?)(\w+)", code):
        uses.append(name + ("->" if star else r"\."))
    return re.findall(rf"\b(?:{'|'.join(uses)})\w+", code)


class Builders(unittest.TestCase):
    def test_the_check_sees_fields_and_only_those(self):
        code = """#include "model/builder.h"
                  struct builder *sink; sink->count++; reader->builder.full; builder_add(&reader->builder);"""
        self.assertEqual(field_uses(code), ["sink->count", "builder.full"])

    def test_readers_use_only_a_builders_functions(self):
        paths = [*(ROOT / "formats").rglob("*.[ch]"), *(ROOT / "src" / "document").rglob("*.[ch]")]
        wrong = [f"{path.relative_to(ROOT)}: {use}" for path in paths
                 for use in field_uses(path.read_text(encoding="utf-8"))]
        self.assertEqual(wrong, [])
