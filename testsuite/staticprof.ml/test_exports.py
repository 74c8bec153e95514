"""The npz and tu exports, as NumPy reads them without our package, and all formats side by side."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np

import staticprof
from support import (CASES, GXX, HERE, ROOT, STATICPROF, Scratch, build_and_run, compile_with,
                     export, random_program, run)


def files_in(directory):
    return {path.name: path.read_bytes() for path in Path(directory).iterdir()}


class Exports(Scratch):
    def fails(self, pattern, *arguments):
        result = subprocess.run([STATICPROF, "export", *arguments], capture_output=True, text=True)
        self.assertNotEqual(result.returncode, 0)
        self.assertRegex(result.stderr, pattern)

    def test_numpy_reads_npz_without_pickle(self):
        build_and_run()
        with np.load(export("npz", "a.npz", ".", "--counts=."), allow_pickle=False) as arrays:
            metadata = json.loads(arrays["metadata"].item())
            names = [function["name"] for function in metadata["functions"]]
            self.assertEqual(dict(zip(names, arrays["graph_labels"][:, 0])),
                             dict(main=1, work=2, often=26, never=0))
            self.assertEqual(dict(zip(names, arrays["graph_ran"])),
                             dict(main=1, work=1, often=1, never=0))
            owners = arrays["node_graph"][arrays["edges"]]
            np.testing.assert_array_equal(owners[:, 0], owners[:, 1])
            self.assertEqual(tuple(metadata["edge_kinds"]), staticprof.EDGE_KINDS)
            for array, columns in metadata["columns"].items():
                self.assertEqual(arrays[array].shape[1], len(set(columns)))

    def test_tu_counts_from_one_and_ends_with_an_edge(self):
        Path("a.c").write_text("void g(void); void a(void) {} void b(int x) { if (x) g(); }"
                               "void c(void) {}")
        compile_with("", "-c", "a.c")
        export("tu", "data/set/raw/", ".")
        self.assertEqual(np.loadtxt("data/set/raw/set_graph_indicator.txt").tolist(),
                         [1, 2, 3, 3, 3])
        self.assertEqual(sorted(np.loadtxt("data/set/raw/set_A.txt", delimiter=",").tolist()),
                         [[3, 4], [3, 5], [4, 5]])
        self.assert_agree(staticprof.load("data/set"), staticprof.load(export("npz", "a.npz", ".")))

    def test_counts_become_labels_and_leave_the_features_alone(self):
        build_and_run()
        graphs = staticprof.load(export("npz", "labelled.npz", ".", "--counts=."))
        self.assert_agree(staticprof.load(export("npz", "plain.npz", ".")), graphs)
        work = graphs["work"]
        self.assertEqual(sorted(work.nodes["measured_count"]), [2, 2, 26, 100, 100, 102])
        calling = work.nodes["calls"] == 1
        self.assertEqual(work.nodes["measured_frequency"][calling], 13)
        into_call = calling[work.edge_index[1]]
        self.assertEqual(work.edges["measured_count"][into_call], 26)
        self.assertAlmostEqual(work.edges["measured_probability"][into_call].item(), 0.26)
        # Each call loads, adds, stores and returns.
        self.assertEqual(graphs["often"].attributes["measured_work"], 26 * 4)

    def test_what_no_run_showed_is_nan(self):
        build_and_run()
        Path("new.c").write_text((HERE / "inputs/loop.c").read_text().replace("< 50", "< 60"))
        compile_with("", "-c", "new.c")
        graphs = staticprof.load(export("tu", "set", "new.sprof", "--counts=."))
        never, stale = graphs["never"], graphs["work"]
        self.assertEqual(never.nodes["measured_count"].tolist(), [0, 0, 0])
        self.assertTrue(np.isnan(never.nodes["measured_frequency"]).all())
        self.assertTrue(np.isnan(never.edges["measured_probability"]).all())
        self.assertTrue(np.isnan(stale.nodes["measured_count"]).all())
        self.assertEqual(sorted(np.loadtxt("set/set_graph_labels.txt")), [-1, 0, 1, 1])

    def test_all_formats_agree_and_counts_are_conserved(self):
        Path("random.c").write_text(random_program(seed=2))
        build_and_run("random.c")
        graphs = staticprof.load(export("npz", "a.npz", ".", "--counts=."))
        self.assert_agree(graphs, staticprof.load(export("tu", "set", ".", "--counts=.")))
        self.assert_agree(staticprof.load(export("json", "a.json", ".")), graphs)
        # Linking refines every estimate but the paper's.
        compile_with("--features", "-fplugin-arg-staticprof-estimator=wu-larus", "-c", "random.c")
        paper = export("npz", "paper.npz", "random.sprof", estimator="wu-larus")
        self.assert_agree(staticprof.load("random.cfg.yaml"), staticprof.load(paper))
        for graph in graphs:
            arriving = np.bincount(graph.edge_index[1], graph.edges["measured_count"],
                                   graph.num_nodes).astype(float)
            arriving[0] += graph.attributes["measured_invocations"]
            np.testing.assert_array_equal(arriving, graph.nodes["measured_count"])

    def test_odd_control_flow_and_empty_units_load(self):
        for name in "setjmp.c computed-goto.c infinite.c irreducible.c no-functions.c".split():
            compile_with("--features", "-c", CASES / name, "-o", "a.o")
            graphs = staticprof.load(export("npz", "a.npz", "a.sprof"))
            self.assertEqual(len(graphs) == 0, name == "no-functions.c")
            self.assert_agree(graphs, staticprof.load(export("tu", "set", "a.sprof")))
            self.assertEqual(len(staticprof.load("a.cfg.yaml")), len(graphs))

    def test_the_function_filter_keeps_labels_with_their_function(self):
        build_and_run()
        (graph,) = staticprof.load(export("npz", "a.npz", ".", "--counts=.", "--function=oft*"))
        self.assertEqual((graph.name, graph.attributes["measured_invocations"]), ("often", 26))

    def test_equal_inputs_give_equal_bytes_at_any_time_and_place(self):
        build_and_run()
        run("env", "TZ=JST-9", STATICPROF, "export", "--format=npz", ".", "-o", "east.npz")
        run("env", "TZ=PST8", STATICPROF, "export", "--format=npz", ".", "-o", "west.npz")
        self.assertEqual(Path("east.npz").read_bytes(), Path("west.npz").read_bytes())

    def test_a_new_tu_export_leaves_no_old_labels(self):
        build_and_run()
        export("tu", "old/set", ".", "--counts=.")
        self.assertEqual(files_in(export("tu", "old/set", ".")), files_in(export("tu", "set", ".")))

    def test_a_missing_or_unusable_output_is_named(self):
        compile_with("", "-c", HERE / "inputs/loop.c")
        self.fails("-o", "--format=npz", ".")
        self.fails("-o", "--format=tu", ".")
        self.fails("missing/a.npz: cannot write", "--format=npz", ".", "-o", "missing/a.npz")
        self.fails("loop.o.*Not a directory", "--format=tu", ".", "-o", "loop.o")

    def test_odd_names_stay_text(self):
        source = os.fsdecode(b"=1+1, \"it's\" <script>%41\n\xe9\xff.cc")
        Path(source).write_text(r"""
            template <class A, class B> struct script {};
            int operator""_km(unsigned long long) { return 1; }
            void größe(script<int, char>) {}
            extern "C" void null() {}
            void formula() asm("=1+1,\"x\": #"); void formula() {}
            void latin() asm("caf\351"); void latin() {}
            void control() asm("a\177\302\205"); void control() {}
        """)
        compile_with("--features", "-S", source, "-o", "a.s", compiler=GXX)
        paths = [export(format, f"a.{format}", ".") for format in ("npz", "tu", "json")]
        for path in [*paths, "a.cfg.yaml"]:
            frame = staticprof.load(path).to_dataframe("graphs")
            self.assertEqual(set(frame.file), {source})
            self.assertTrue(Path(frame.file[0]).exists())
            self.assertLess({"größe(script<int, char>)", "null"}, set(frame.name))
            self.assertTrue(any('""' in name and "_km" in name for name in frame.name))
            control = "a%7F%C2%85" if path.endswith("yaml") else "a\x7f\x85"
            self.assertLess({'=1+1,"x": #', "caf%E9", control}, set(frame.symbol))

    def test_the_samples_of_version_1_still_load(self):
        samples = ROOT / "testsuite/samples/dataset-1"
        graphs = staticprof.load(samples / "loop.npz")
        self.assertEqual(graphs["often"].attributes["measured_invocations"], 26)
        self.assertEqual(graphs["work"].nodes["trip_count"].max(), 50)
        self.assert_agree(graphs, staticprof.load(samples / "loop"))
        self.assert_agree(staticprof.load(samples / "loop.cfg.yaml"), graphs)
