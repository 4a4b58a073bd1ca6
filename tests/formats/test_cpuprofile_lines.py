"""The costs of source lines in a V8 CPU profile, which only the source pane shows."""
import json

from formats.test_cpuprofile import flat_profile, frame
from screens.tmux import ScreenTest


class Lines(ScreenTest):
    def test_position_ticks_share_out_the_sampled_time(self):
        self.write("a.js", "one\ntwo\nthree\n")
        profile = flat_profile(frame("f", "file:///app/a.js", 0, 0))
        profile["nodes"][1]["positionTicks"] = [{"line": 3, "ticks": 30}, {"ticks": 10, "line": 1}]
        self.start(self.write("p", json.dumps(profile)))
        self.press("v")
        self.wait_for(r"by line.*\n +25.0 +25.0 +1.  ?one\n +2 +two\n +75.0 +75.0 +3 +three")
