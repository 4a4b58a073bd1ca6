"""The unwinder, on stacks that are laid out by hand and on one that a running program copies."""
import os
import struct

from symbols.probe import BinaryTest

STACK = 0x7ff000
JUNK = 0x1234


def assembly(functions):
    """Each function is 64 bytes long, and has one rule for all of them or none."""
    text = ""
    for name, rules in functions.items():
        body = ".fill 64\n"
        if rules is not None:
            body = f".cfi_startproc\n{rules}\n{body}.cfi_endproc\n"
        text += f".globl {name}\n.type {name}, %function\n{name}:\n{body}.size {name}, 64\n"
    return text


class HandMade(BinaryTest):
    PROCESSOR, TRIPLE, FUNCTIONS, REGISTERS = "", "", {}, {}

    def build(self, prefix=""):
        self.write("app.s", prefix + assembly(self.FUNCTIONS))
        self.cross_compile(self.TRIPLE, "-static", "app.s", "-o", "app")
        self.starts = {name: code.start for name, code in self.functions("app").items()}

    def word(self, value):
        """A function's name stands for the address 8 bytes into it."""
        return struct.pack("<Q", self.starts[value] + 8 if isinstance(value, str) else value)

    def unwind(self, stack, **registers):
        values = {self.REGISTERS[name]: value for name, value in {"sp": STACK, **registers}.items()}
        state = b"".join(map(self.word, [values[bit] for bit in sorted(values)] + stack))
        mask = sum(1 << bit for bit in values)
        return " ".join(self.probe("unwind", self.folder / "app", self.PROCESSOR, f"{mask:x}", stdin=state))


class X86(HandMade):
    PROCESSOR, TRIPLE = "x86-64", "x86_64"
    REGISTERS = {"bx": 1, "bp": 6, "sp": 7, "ip": 8, "flags": 9, "r12": 20}
    FUNCTIONS = {
        "_start": ".cfi_undefined %rip",
        "leaf": "",
        "pushes": ".cfi_def_cfa_offset 24; .cfi_offset %rbp, -16",
        "framed": ".cfi_def_cfa %rbp, 16; .cfi_offset %rbp, -16",
        "popped": ".cfi_offset %rbp, -16",
        "by_rbx": ".cfi_def_cfa %rbx, 8",
        "by_r12": ".cfi_def_cfa %r12, 8",
        # What ld writes for a stub: rsp + 8 + ((rip & 15) >= 11 ? 8 : 0).
        "stub": ".cfi_escape 0x0f, 11, 0x77, 8, 0x80, 0, 0x3f, 0x1a, 0x3b, 0x2a, 0x33, 0x24, 0x22",
        "signal": ".cfi_signal_frame; .cfi_def_cfa_offset 16",
        "circle": ".cfi_def_cfa_offset 0; .cfi_same_value %rip",
        "bare": None,
    }

    def test_rules_from_either_section(self):
        for prefix in ("", ".cfi_sections .debug_frame\n.section .debug_info\n.byte 0\n.text\n"):
            self.build(prefix)
            stack = ["pushes", JUNK, STACK + 40, "framed", JUNK, 0, "_start"]
            self.assertEqual(self.unwind(stack, ip="leaf", bp=JUNK), "leaf+8 pushes+7 framed+7 _start+7 complete")
            self.assertEqual(self.unwind(stack[:-1], ip="leaf", bp=JUNK), "leaf+8 pushes+7 framed+7 ran out")

    def test_registers_that_a_rule_does_not_mention_keep_their_values(self):
        self.build()
        self.assertEqual(self.unwind(["by_rbx", JUNK, "by_r12", JUNK, "_start"],
                                     ip="leaf", bx=STACK + 16, flags=JUNK, r12=STACK + 32),
                         "leaf+8 by_rbx+7 by_r12+7 _start+7 complete")
        self.assertEqual(self.unwind(["framed", 0, "_start"], ip="popped", bp=STACK + 8),
                         "popped+8 framed+7 _start+7 complete")

    def test_expressions_and_signals(self):
        self.build(".balign 16\n")
        self.assertEqual(self.unwind(["_start"], ip="stub"), "stub+8 _start+7 complete")
        self.assertEqual(self.unwind([JUNK, "_start"], ip=self.starts["stub"] + 11), "stub+11 _start+7 complete")
        self.assertEqual(self.unwind(["signal", JUNK, self.starts["leaf"], "_start"], ip="leaf"),
                         "leaf+8 signal+7 leaf+0 _start+7 complete")

    def test_code_with_no_rule(self):
        self.build()
        self.assertEqual(self.unwind([JUNK, 0, "leaf", "_start"], ip="bare", bp=STACK + 8),
                         "bare+8 leaf+7 _start+7 complete")
        self.assertEqual(self.unwind(["_start"], ip=self.starts["bare"], bp=JUNK), "bare+0 _start+7 complete")
        self.assertEqual(self.unwind([JUNK, "_start"], ip="bare", bp=JUNK), "bare+8 no rule")

    def test_an_entry_point_with_no_rule_is_outermost(self):
        self.FUNCTIONS = {**self.FUNCTIONS, "_start": None}
        self.build()
        self.assertEqual(self.unwind(["_start"], ip="leaf", bp=0), "leaf+8 _start+7 complete")
        self.assertEqual(self.unwind(["bare"], ip="leaf", bp=0), "leaf+8 bare+7 no rule")

    def test_nonsense_ends_the_stack(self):
        self.build()
        self.assertEqual(self.unwind([JUNK], ip="leaf"), "leaf+8 no rule")
        self.assertEqual(self.unwind([JUNK] * 4, ip="circle"), "circle+8 no rule")
        self.assertEqual(self.unwind([STACK, "framed"], ip="framed", bp=STACK), "framed+8 framed+7 no rule")
        self.assertEqual(self.unwind([JUNK]), "no rule")


class AArch64(HandMade):
    PROCESSOR, TRIPLE = "aarch64", "aarch64"
    REGISTERS = {"fp": 29, "lr": 30, "sp": 31, "pc": 32}
    FUNCTIONS = {
        "_start": ".cfi_undefined x30",
        "leaf": "",
        "saves": ".cfi_def_cfa_offset 32; .cfi_offset x29, -32; .cfi_offset x30, -24",
        "signs": ".cfi_negate_ra_state; .cfi_def_cfa x29, 16; .cfi_offset x29, -16; .cfi_offset x30, -8",
        "bare": None,
    }

    def test_the_link_register_and_signed_addresses(self):
        self.build()
        stack = [STACK + 48, "signs", JUNK, JUNK, JUNK, JUNK, 0, self.starts["_start"] + 8 | 0x5a << 48]
        self.assertEqual(self.unwind(stack, pc="leaf", lr="saves", fp=JUNK),
                         "leaf+8 saves+7 signs+7 _start+7 complete")
        self.assertEqual(self.unwind(stack[:4], pc="leaf", lr="saves", fp=JUNK), "leaf+8 saves+7 signs+7 ran out")

    def test_only_the_innermost_frame_can_be_a_leaf(self):
        self.build()
        self.assertEqual(self.unwind([JUNK] * 4, pc="leaf", lr="leaf"), "leaf+8 leaf+7 no rule")

    def test_frame_pointers_go_on_where_the_stack_pointer_is_lost(self):
        self.build()
        stack = [STACK + 32, "saves", JUNK, JUNK, 0, "_start", JUNK, JUNK]
        self.assertEqual(self.unwind(stack, pc="bare", fp=STACK), "bare+8 saves+7 _start+7 complete")


COPIES_ITS_STACK = r"""
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>
#include <unistd.h>
#define KEPT __attribute__((noipa))
extern char **environ;
volatile int sink;
KEPT void copy(void) {
    ucontext_t context;
    getcontext(&context);
    greg_t *all = context.uc_mcontext.gregs;
    greg_t registers[] = {all[REG_RBX], all[REG_RBP], all[REG_RSP], all[REG_RIP]};
    FILE *out = fopen("state", "w");
    fwrite(registers, 1, sizeof registers, out);
    fwrite((char *)all[REG_RSP], 1, (char *)environ - (char *)all[REG_RSP], out);
    exit(0);
}
KEPT void handler(int number) { _Alignas(64) volatile char aligned[number]; aligned[0] = 0; copy(); sink++; }
KEPT int compare(const void *a, const void *b) { raise(SIGUSR1); return sink; }
KEPT void descend(int depth) { int two[2] = {0}; depth ? descend(depth - 1) : qsort(two, 2, 4, compare); sink++; }
int main(void) { signal(SIGUSR1, handler); descend(2); return 1; }
"""


class Running(BinaryTest):
    def test_through_a_signal_handler_and_the_c_library(self):
        if os.uname().machine != "x86_64":
            self.skipTest("the program is written for x86-64")
        self.write("app.c", COPIES_ITS_STACK)
        self.tool("gcc", "-O2", "-static", "-fomit-frame-pointer", "app.c", "-o", "app")
        self.tool(self.folder / "app")
        lines = self.probe("unwind", self.folder / "app", "x86-64", "1c2", stdin=(self.folder / "state").read_bytes())
        names = " ".join(line.split("+")[0] for line in lines)
        self.assertRegex(names, r"^copy handler .*compare .*sort.* descend descend descend main .* _start complete$")
