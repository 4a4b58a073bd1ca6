"""Finding a leak in the recordings of heaptrack and massif."""
from screens.tmux import ScreenTest


class NativeHeaps(ScreenTest):
    def test_massif_opens_on_its_chart(self):
        self.start(self.copy("massif/larder.massif"))
        self.assert_screen("massif")

    def test_stepping_passes_over_snapshots_without_stacks(self):
        self.start(self.copy("massif/larder.massif"))
        self.press("[")
        self.wait_for("census 6/10")
        self.press("[")
        self.wait_for("census 1/10")

    def test_a_band_leads_to_its_stack(self):
        self.start(self.copy("heaptrack/larder.heaptrack"))
        self.press("5", "j", "Enter")
        self.wait_for(r"\[1 Tree\]")
        self.wait_for_cursor("50.0 kB .*take_stock")
