"""Keys act on the one function under the cursor, and keep to it through a reload and a comparison."""
import json
import re
import subprocess

from property.test_namesakes import MAIN, Function, speedscope
from screens.tmux import ScreenTest
from support import PROFTUI

ONE, TWO = Function("one", "main.py", 1), Function("two", "main.py", 1)


def two_namesakes(first_line, first=700, second=300, name="go"):
    return speedscope({(MAIN, ONE, Function(name, "m.py", first_line)): first,
                       (MAIN, TWO, Function(name, "m.py", first_line + 3)): second})


class Identity(ScreenTest):
    def start_on_second(self, *arguments, **options):
        self.start(*arguments, **options)
        self.press("3", "g", "j")
        self.wait_for_cursor("300 ns")

    def reproduced(self):
        """The report that the details' command line gives, in a shell that knows only ASCII."""
        self.press("i")
        command = " ".join(re.search(r"reproduce +proftui (.*?)\n\n", self.wait_for("The profile"), re.S)[1].split())
        result = subprocess.run(["sh", "-c", f'"$0" {command} --strict --format json', PROFTUI], cwd=self.folder,
                                env={"LANG": "C"}, capture_output=True, check=True)
        return json.loads(result.stdout)

    def test_an_edit_a_reload_and_a_comparison(self):
        self.start("--metric", "alloc", self.copy("other/shop-fixed-pj.prof.gz", "shop.prof"))
        self.copy("other/shop-edit-pj.prof.gz", "shop.prof")
        self.press("R")
        self.wait_for("D compares with the previous load")
        self.press("D", "3", "g")
        self.wait_for_cursor("OVERHEAD_of")
        self.assert_screen("edit")

    def test_a_zoom_outlasts_renumbering(self):
        self.start("--metric", "alloc", "--subtree",
                   "MAIN.MAIN > Main.main > Main.main3 > Main.main1 > Shop.Parse.parseOrders",
                   self.copy("other/shop-fixed-pj.prof.gz", "shop.prof"), size=(110, 60))
        self.copy("other/shop-edit-pj.prof.gz", "shop.prof")
        self.press("R")
        self.wait_for("Reloaded")
        self.assertEqual(self.reproduced()["total"], 476795496)

    def test_keys_leave_namesakes_alone(self):
        self.start_on_second(self.write("p", two_namesakes(3)).name, size=(110, 60))
        self.press("c")
        self.assertRegex(self.wait_for("Callees"), r"Callers \(1\)\n>.* two ")
        self.press("q", "d")
        self.wait_for("dropped: go @ m.py:6")
        self.assertEqual(self.reproduced()["total"], 700)

    def test_a_filter_follows_its_function_to_another_line(self):
        self.start_on_second(self.write("p", two_namesakes(3)).name, size=(110, 60))
        self.press("f")
        self.wait_for("focus: go @ m.py:6")
        self.write("p", two_namesakes(6, second=200))
        self.press("R")
        self.wait_for("focus: go @ m.py:9")
        self.press("D")
        self.wait_for_cursor("300 ns +200 ns")

    def test_the_cursor_follows_too(self):
        self.start_on_second(self.write("p", two_namesakes(3)).name)
        self.write("p", two_namesakes(6, second=900))
        self.press("R")
        self.wait_for("Reloaded")
        self.wait_for_cursor("900 ns")

    def test_the_command_line_works_in_ascii(self):
        path = self.write("caf\u00e9 \udcff", two_namesakes(3, name="na\u00efve's"))
        self.start_on_second("--hide", "\u00e9|^one", path.name, size=(110, 60))
        self.press("f")
        self.wait_for("focus:")
        self.assertEqual(self.reproduced()["total"], 300)

    def test_a_thread_whose_name_is_cut_inside_a_character(self):
        sample = b"%s %d 1.0: %d cpu-clock:\n\t1 main+0x1 (/bin/app)\n\n"
        self.start(self.write("p", sample % (b"caf\xc3", 1, 700) + sample % (b"cafe", 2, 300)).name, size=(110, 60))
        self.press("w", "Enter")
        self.wait_for("threads: ")
        self.assertEqual(self.reproduced()["total"], 700)

    def test_a_search_finds_what_the_screen_shows(self):
        self.start(self.write("p", "main;$wgo 3\nmain;<+> 1\nmain;f( 4\n").name)
        for pattern, share in (("$wgo", "37.5"), ("<+>", "12.5"), ("f(", "50.0")):
            self.press("/", "C-u")
            self.type(pattern)
            self.wait_for(f"1 match, {share}%")
            self.press("Enter")
