"""Inlined functions on the screen."""
from cli.test_inlined import profile
from screens.tmux import ScreenTest


class Inlined(ScreenTest):
    def test_they_are_marked_and_one_key_folds_them(self):
        self.start(self.write("p", profile()))
        self.press("*")
        self.wait_for(r"mix.* \(inlined\)")
        self.press("E")
        self.assertNotIn("(inlined)", self.wait_for("inlining folded"))
        self.press("E")
        self.wait_for(r"mix.* \(inlined\)")
