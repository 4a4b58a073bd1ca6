"""The steps of docs/walkthrough.md give the screens that it prints. test_analysis.py has those of the fix."""
import re
import shutil
import subprocess
import unittest

from screens.tmux import ScreenTest
from support import ROOT, report, run

WALKTHROUGH = (ROOT / "docs" / "walkthrough.md").read_text(encoding="utf-8")
SHOP = ROOT / "examples" / "shop"


def blocks(heading, language=""):
    """The section's fenced blocks of that language."""
    section = re.search(rf"(?ms)^## {re.escape(heading)}\n(.*?)(?=^## |\Z)", WALKTHROUGH)[1]
    return [text for fence, text in re.findall(r"(?ms)^```(\w*)\n(.*?)^```$", section) if fence == language]


class Walkthrough(ScreenTest):
    def assert_shows(self, heading):
        printed, = blocks(heading)
        self.wait_for(re.escape(printed))

    def test_the_time_goes_to_one_function(self):
        self.start(self.copy(ROOT / "examples" / "wordcount" / "slow.prof", "wordcount.prof"), LC_ALL="C.UTF-8")
        self.assert_shows("Where does the time go?")

    def test_the_bands_that_grow_come_to_the_top(self):
        self.start(ROOT / "examples" / "wordcount" / "slow.hp", LC_ALL="C.UTF-8")
        self.press("h", "b", "]")
        self.assert_shows("What holds the memory?")
        self.press("Enter", "v")
        self.wait_for(r"countWords(.|\n)*^>.* insertWith.go(.|\n)*A \.hp file names no source files")

    def test_from_a_stall_to_its_hot_line(self):
        self.start(SHOP / "shop.perf.gz", LC_ALL="C.UTF-8")
        self.wait_for(r"91.3 .* serve")
        self.press("6", "J", "J", "J", "l", "Space", *"llllll")
        self.assert_shows("Why does it stall?")
        self.press("Enter")
        self.wait_for(r" main .*\n.* audit .*\n> +100.0 .* add_up_sales")
        self.press("v")
        self.assert_shows("Which line is hot?")

    def test_the_report_of_lines_is_as_printed(self):
        session, = blocks("Which line is hot?", "console")
        command, printed = session.split("\n", 1)
        self.assertEqual(run(*command.split()[2:], cwd=ROOT).stdout.decode(), printed)

    @unittest.skipUnless(shutil.which("cc"), "needs cc")
    def test_the_program_builds_and_is_the_one_that_was_recorded(self):
        build, record, _ = blocks("Why does it stall?", "sh")[0].splitlines()
        subprocess.run([*build.split()[:-1], self.folder / "shop", "-Wall", "-Werror"], cwd=ROOT, check=True)

        script = (SHOP / "record").read_text(encoding="utf-8")
        self.assertIn(build.replace("examples/shop/", ""), script)
        self.assertIn(record.removeprefix("perf record"), script)

        hottest = report("lines", "--focus", "add_up_sales", SHOP / "shop.perf.gz")["rows"][0]
        line = int(hottest["location"].split(":")[1])
        self.assertIn("by_product[product] +=", (SHOP / "shop.c").read_text(encoding="utf-8").splitlines()[line - 1])
