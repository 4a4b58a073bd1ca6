"""The source pane's costs by line, where it opens, and its room on the screen."""
import re

from screens.tmux import ScreenTest

MAIN_C = "".join(f"int work_{line};\n" for line in range(1, 101)).replace("work_40;", "work(void)")
# work() runs at lines 42 and 70, and in code inlined from a header; main() calls it and idle().
CALLGRIND = """events: Ir
fl=main.c
fn=main
90 5
cfn=work
calls=1 40
91 80
cfn=idle
calls=1 10
92 15
fn=idle
10 15
fn=work
42 10
70 20
fi=util.h
3 50
"""


def perf_sample(time, *frames):
    """A frame is (function, line)."""
    stack = "".join(f"\t{0x1000 + line:x} {name} (/bin/app)\n  main.c:{line}\n" for name, line in frames)
    return f"app 1 {time:.6f}: 1 cycles:\n{stack}\n"


def cpuprofile(first_line, ticks):
    """One function, with ticks by their line's distance from its first."""
    lines = ",".join(f'{{"line":{first_line + offset},"ticks":{count}}}' for offset, count in ticks.items())
    count = sum(ticks.values())
    return ('{"nodes":[{"id":1,"callFrame":{"functionName":"(root)"},"children":[2]},'
            f'{{"id":2,"callFrame":{{"functionName":"work","url":"main.c","lineNumber":{first_line - 1}}},'
            f'"hitCount":{count},"positionTicks":[{lines}]}}],"startTime":0,"endTime":{1000 * count},'
            f'"samples":{[2] * count},"timeDeltas":{[0] + [1000] * (count - 1)}}}')


class SourceLines(ScreenTest):
    def open(self, profile=CALLGRIND, *options, **settings):
        self.write("main.c", MAIN_C.replace("work_10;", "idle(void)").replace("work_90;", "main(void)"))
        self.start(*options, self.write("p", profile).name, **settings)

    def test_it_opens_on_the_hottest_line_in_whichever_file(self):
        self.write("util.h", "#pragma once\n\nreturn a * b;\n")
        self.open(VISUAL="echo >edited")
        self.press("v")
        self.wait_for(r"util.h: total and self by line.*\n.*\n.*\n> +50.0 +50.0 +3  return a \* b")

        self.press("Tab", "H")
        self.wait_for(r"main.c: total.*(.|\n)*^> +20.0 +20.0 +70  int work_70(.|\n)*Line 2 of this function's 3")
        self.press("H", "o")
        self.poll(lambda _: (self.folder / "edited").exists() and (self.folder / "edited").read_text())
        self.assertEqual((self.folder / "edited").read_text(), "+42 ./main.c\n")

    def test_it_says_when_the_hottest_line_cannot_be_shown(self):
        self.open()
        self.press("v")
        self.wait_for(r"The hottest line is util.h:3, whose file cannot be found(.|\n)*^> +20.0 +20.0 +70 ")

    def test_a_row_in_a_library_names_the_caller_that_has_a_source(self):
        library = "\t7001 malloc (/lib/libc.so.6)\n  malloc.c:5\n\t7002 grow (/lib/libc.so.6)\n  grow.c:5\n"
        self.open(perf_sample(1, ("work", 42), ("main", 91)).replace("\n", "\n" + library, 1), "--function", "malloc")
        self.press("v")
        self.wait_for(r"Cannot find malloc.c(.|\n)*nearest caller with a source is work, in main.c")

    def test_calls_have_their_cost_and_follow_a_filter(self):
        self.open()
        self.press("G", "v")
        self.assert_screen("source-calls")
        self.press("/", "idle", "Enter", "m", "G")
        self.wait_for(r"^> +80.0 +0.0 +91 .*\n +15.0 +15.0 +92 ")

    def test_samples_follow_a_range_of_time(self):
        samples = [perf_sample(1 + i / 10, ("work", 42 if i < 6 else 43), ("main", 91)) for i in range(10)]
        self.open("".join(samples), "--time", "0.45s..")
        self.press("v")
        self.wait_for(r"^ +20.0 +20.0 +42 .*\n> +80.0 +80.0 +43 ")

    def test_a_comparison_follows_lines_that_an_edit_has_moved(self):
        self.write("old", cpuprofile(30, {1: 30, 2: 50, 3: 20}))
        self.open(cpuprofile(40, {1: 30, 2: 5}), "--diff", "old")
        self.press("v")
        self.wait_for(r"total, self and change by line(.|\n)*"
                      r"^> +30.0 ms +30.0 ms +0 s +41 .*\n +5.00 ms +5.00 ms +-45.0 ms +42 .*\n"
                      r" +0 s +0 s +-20.0 ms +43 ")

    def test_the_place_survives_a_reload(self):
        self.open(cpuprofile(40, {1: 3}))
        self.press("v", "Tab", "NPage", "NPage", "j")
        first, cursor = map(int, re.search(r"by line.*\n +(\d+)(?:.|\n)*^> +(\d+)",
                                           self.wait_for(r"^> +60 "), re.M).groups())
        self.press("R")
        self.wait_for(rf"by line.*\n +{first} (.|\n)*^> +{cursor} (.|\n)*Reloaded")

        self.write("main.c", "\n" * 5 + MAIN_C)
        self.write("p", cpuprofile(45, {1: 4}))
        self.press("R")
        self.wait_for(rf"by line.*\n +{first + 5} (.|\n)*^> +{cursor + 5} +int work_{cursor};")

    def test_a_wide_screen_shows_long_lines_whole(self):
        code = "return " + "a * " * 22 + "last;"
        self.write("util.h", f"\n\n{code}\n")
        self.open(size=(160, 40))
        self.press("v")
        self.wait_for(rf"^> +50.0 +50.0 +3  {re.escape(code)}$")
        self.resize(200, 40)
        self.wait_for(rf"\|> +50.0 +50.0 +3  {re.escape(code)}$")
