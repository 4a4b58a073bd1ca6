"""GHC's z-encoded symbols are decoded in every format, and C's names are left alone."""
from support import TestCase, report, run

DECODED = {
    "ghczmprim_GHCziClasses_modIntzh_info": ("GHC.Classes.modInt#", "GHC.Classes"),
    "base_GHCziList_zdwunsafeTake_info": ("GHC.List.$wunsafeTake", "GHC.List"),
    "ghczmprim_GHCziTypes_ZC_con_info": ("GHC.Types.:", "GHC.Types"),
    "ghczmprim_GHCziTupleziPrim_Z3T_con_info": ("GHC.Tuple.Prim.(,,)", "GHC.Tuple.Prim"),
    "QuickCheckzm2zi14_TestziGen_sizzedzq_info": ("Test.Gen.sized'", "Test.Gen"),
    "Main_main1_info": ("Main.main1", "Main"),
    "Main_zlzpzg_info": ("Main.<+>", "Main"),
    "Main_z3bbUzux_info": ("Main.\u03bb_x", "Main"),
    "Main_sat_s1T4_info": ("Main.sat_s1T4", "Main"),
}
OTHERS = ["stg_upd_frame_info", "stg_BLACKHOLE_info", "SSL_get_info", "Curl_size_info", "Py_get_version_info",
          "Main__info", "_info", "Main_z110000U_info", "Main_z_info"]


class GhcSymbols(TestCase):
    def names(self, *arguments, stdin=b""):
        rows = report("flat", *arguments, stdin=stdin)["rows"]
        return {row.get("symbol", row["name"]): (row["name"], row["module"]) for row in rows}

    def test_symbols_give_a_name_and_a_module(self):
        stacks = "".join(f"main;{symbol} 1\n" for symbol in [*DECODED, *OTHERS]).encode()
        self.assertEqual(self.names(stdin=stacks), {**DECODED, **{name: (name, "") for name in ["main", *OTHERS]}})

    def test_an_export_keeps_both(self):
        stacks = "".join(f"Main_main1_info;{symbol} 1\n" for symbol in DECODED).encode()
        for ending in (".pb.gz", ".speedscope.json"):
            out = self.folder / f"out{ending}"
            self.assertEqual(run("--export", out, stdin=stacks).returncode, 0)
            self.assertEqual(self.names(out), DECODED, ending)
