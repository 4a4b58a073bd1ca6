"""V: the disassembly, with costs in the margin and the source in between."""
import os
import re
import shutil
import subprocess
import unittest

from screens.tmux import ScreenTest
from support import HAS_LIBELF

SOURCE = """\
static inline __attribute__((always_inline)) int square(int x) { return x * x; }
__attribute__((noinline)) int leaf(int x) { return x + 1; }
int work(int x)
{
    int y = square(x);
    return leaf(y);
}
"""


@unittest.skipUnless(HAS_LIBELF, "built without libelf")
class Instructions(ScreenTest):
    def tool(self, *command):
        if not all(map(shutil.which, (command[0], "ld.lld"))):
            self.skipTest(f"{command[0]} or lld is not installed")
        return subprocess.run(command, cwd=self.folder, check=True, capture_output=True, text=True).stdout

    def build(self, processor, source=SOURCE, name="app.c"):
        self.write(name, source)
        self.tool("clang", f"--target={processor}-linux-gnu", "-fuse-ld=lld", "-nostdlib", "-static", "-g",
                  "-Wl,-e,work", name, "-o", "app")

    def address_of(self, mnemonic):
        listing = self.tool("llvm-objdump-19", "-d", "--no-show-raw-insn", "--disassemble-symbols=work", "app")
        return re.search(rf"(?m)^ *(\w+):\s+{mnemonic}", listing)[1]

    def open(self, costs, **settings):
        profile = ("creator: callgrind-3.19.0\npositions: instr line\nevents: Ir\n"
                   f"ob={self.folder}/app\nfl=app.c\nfn=work\n{costs}")
        self.start(self.write("p", profile).name, **settings)
        self.press("V")
        if "built without Capstone" in self.wait_for(r"Instructions.*\n.*\n.+"):
            self.skipTest("built without Capstone")

    def check(self, processor, multiply, call):
        self.build(processor)
        hot, calling = self.address_of(multiply), self.address_of(call)
        self.open(f"0x{hot} 1 70\n0x{calling} 6 5\ncfn=leaf\ncalls=1 0 2\n0x{calling} 6 25\nfn=leaf\n0 2 25\n",
                  size=(100, 50), VISUAL="echo >edited")
        self.wait_for(rf"app.c:5  int y = square\(x\);\n(.*\n)* +inlined app.c:1  static inline.*\n(.*\n)*"
                      rf"> +70.0 +70.0 +{hot}  {multiply}.*\n(.*\n)* +app.c:6  return leaf\(y\);\n(.*\n)*"
                      rf" +30.0 +5.0 +{calling}  {call}.* <leaf>$")

        self.press("Tab", "H")
        self.wait_for(rf"^> +30.0 +5.0 +{calling}")
        self.press("o")
        self.poll(lambda _: (self.folder / "edited").exists() and (self.folder / "edited").read_text())
        self.assertRegex((self.folder / "edited").read_text(), r"^\+6 /.*/app.c$")
        self.press("V")
        self.wait_for(r"by line.*\n> +70.0 +70.0 +1  static")

    def test_x86_64(self):
        self.check("x86_64", "imul", "call")

    def test_aarch64(self):
        self.check("aarch64", "mul", "bl")

    def test_the_listing_keeps_in_step_after_instructions_that_capstone_does_not_know(self):
        self.build("x86_64", ".globl work\n.type work, @function\nwork:\nvpdpbusd 64(%rax,%rbx), %zmm1, %zmm2\n"
                   "vpshldw $3, 4096(%rip), %zmm1, %zmm2\nkmovd %k1, %eax\ntzcnt %eax, %ecx\nret\n"
                   ".size work, .-work\n", "app.s")
        hot = self.address_of("tzcnt")
        self.open(f"0x{hot} 0 9\n", size=(100, 40))
        self.wait_for(rf"^> +100.0 +100.0 +{hot}  tzcntl +%eax, %ecx$")

    def test_a_rebuilt_or_missing_program_is_not_shown(self):
        self.build("x86_64")
        hot = self.address_of("imul")
        self.open(f"0x{hot} 1 70\n")
        self.wait_for("imul")
        self.build("x86_64", "\n" + SOURCE)
        self.press("R")
        self.wait_for("app has been rebuilt since it was profiled")
        (self.folder / "app").unlink()
        self.press("R")
        self.wait_for(r"Cannot read .*app")

    def test_with_no_lines_to_go_by_a_newer_program_is_doubted(self):
        self.build("x86_64")
        self.open(f"0x{self.address_of('imul')} 0 70\n")
        self.assertNotIn("newer", self.wait_for("imul"))
        os.utime(self.folder / "p", (1, 1))
        self.press("R")
        self.wait_for("The program is newer than the profile")

    def test_it_is_suggested_where_the_source_is_missing(self):
        self.build("x86_64")
        (self.folder / "app.c").unlink()
        self.open(f"0x{self.address_of('imul')} 1 70\n")
        self.wait_for(r"inlined app.c:1\n(.*\n)*>.*imul")
        self.press("V")
        self.wait_for(r"Cannot find app.c.*\n V shows its instructions")

    def test_a_profile_without_addresses_says_so(self):
        self.start(self.write("p", "events: Ir\nfl=a.c\nfn=f\n1 5\n").name)
        self.press("V")
        self.wait_for(r"The profile has no addresses")
