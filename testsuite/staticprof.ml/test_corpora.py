"""Many programs at once: --per, --labels, --keep-going and --shard; and the set of functions."""

import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np

import staticprof
from support import GCC, GXX, ROOT, STATICPROF, Scratch, compile_with, export, run


def program(trips):
    return f"""static volatile int sink; void step(void) {{ sink++; }}
        int main(void) {{ for (int i = 0; i < {trips}; i++) step(); }}"""


def attempt(*arguments):
    result = subprocess.run([STATICPROF, "export", "-o", "out.npz", *arguments], text=True,
                            capture_output=True)
    return result.returncode, result.stderr


class Corpus(Scratch):
    TRIPS = {"x/a.c": 3, "x/b.c": 5, "y/a.c": 7}

    def setUp(self):
        super().setUp()
        for source, trips in self.TRIPS.items():
            Path(source).parent.mkdir(exist_ok=True)
            Path(source).write_text(program(trips))
            compile_with("", "-c", source, "-o", source[:-1] + "o")

    def labels(self, text, *options):
        Path("labels.csv").write_bytes(text.encode())
        status, self.messages = attempt("--labels=labels.csv", *(options or (".", "--per=unit")))
        return None if status else [graph.labels for graph in staticprof.load("out.npz")]

    def test_each_unit_is_one_graph_estimated_alone(self):
        self.assertRegex(attempt(".")[1], "(?s)'main' 3 times.*--per unit")
        graphs = staticprof.load(export("npz", "a.npz", ".", "--per=unit"))
        self.assertEqual([graph.name for graph in graphs], list(self.TRIPS))
        self.assert_agree(graphs, staticprof.load(export("tu", "set", ".", "--per=unit")))
        for graph, trips in zip(graphs, self.TRIPS.values()):
            functions = graph.tables["functions"]
            self.assertEqual(functions["function"].tolist(), ["step", "main"])
            np.testing.assert_allclose(functions["invocations"], [trips, 1])
            parts = staticprof.load(export("npz", "one.npz", graph.attributes["input"]))
            np.testing.assert_array_equal(graph.x, np.vstack([part.x for part in parts]))
            self.assertEqual(graph.nodes["function"].tolist(), [1] + [2] * parts[1].num_nodes)
            self.assertEqual(graph.attributes["blocks"], graph.num_nodes)
            self.assertAlmostEqual(graph.attributes["phis_per_block"], graph.nodes["phis"].mean())
            calls = graph.relations["call_edges"]
            self.assertEqual((calls["from"].tolist(), calls["to"].tolist()),
                             (graph.nodes["id"][graph.nodes["calls"] > 0].tolist(), [1]))

    def test_each_input_is_linked_alone(self):
        Path("y/more.c").write_text("void more(void) {}")
        compile_with("", "-c", "y/more.c", "-o", "y/more.o")
        graphs = staticprof.load(["x/a.sprof", "y"], per="input", command=STATICPROF)
        self.assertEqual([(g.name, g.attributes["origin"], len(g.tables["functions"]["id"]))
                          for g in graphs], [("x/a.sprof", "x/a.sprof", 2), ("y", "y", 3)])

    def test_the_units_of_a_binary_each_keep_their_inline_functions(self):
        for name in "f", "main":
            Path(f"{name}.cc").write_text(
                f"inline int g() {{ return 0; }} int {name}() {{ return g(); }}")
        compile_with("--embed", "f.cc", "main.cc", "-o", "both", compiler=GXX)
        graphs = staticprof.load("both", per="unit", command=STATICPROF)
        self.assertEqual([set(graph.tables["functions"]["function"]) for graph in graphs],
                         [{"g()", "f()"}, {"g()", "main"}])

    def test_each_program_gets_its_own_counts(self):
        for source in "x/a.c", "y/a.c":
            compile_with("--instrument=edges", source, "-o", "program")
            run("env", "STATICPROF_OUT=counts", "./program")
        status, messages = attempt("x", "y", "--per=unit", "--counts=counts")
        self.assertRegex(messages, "^[^\n]*b.sprof: the counts hold no run[^\n]*\n$")
        # The same `step` is in all three. Its block is the first.
        np.testing.assert_equal([g.nodes["measured_count"][0] for g in staticprof.load("out.npz")],
                                [3, np.nan, 7])

    def test_shards_join_into_the_whole(self):
        for options, count in [((".", "--per=unit"), 4), (("y",), 2)]:
            whole = staticprof.load(export("npz", "a.npz", *options))
            parts = staticprof.load([export("npz", f"{i}.npz", *options, f"--shard={i}/{count}")
                                     for i in range(1, count + 1)])
            self.assertEqual([(g.name, g.x.tolist()) for g in parts],
                             [(g.name, g.x.tolist()) for g in whole])

    def test_keep_going_names_and_skips_what_is_damaged(self):
        Path("x/a.sprof").write_text(Path("x/a.sprof").read_text()[:-30])
        for options, names in [(["--per=unit", "."], ["x/b.c", "y/a.c"]),
                               (["--per=input", "x", "y"], ["y"]), (["x"], ["step", "main"])]:
            self.assertEqual(attempt(*options)[0], 1)
            status, messages = attempt(*options, "absent", "--keep-going")
            self.assertEqual(status, 0)
            self.assertRegex(messages, "skipped (./)?x/a.sprof")
            self.assertRegex(messages, "skipped absent")
            self.assertEqual([graph.name for graph in staticprof.load("out.npz")], names)
        self.assertRegex(attempt("x/a.sprof", "--keep-going")[1], "every input was skipped")

    def test_labels_join_by_the_closest_name(self):
        self.assertEqual(
            self.labels('\ufeffFile,Class,time\r\na.c,"sort, fast",1.5\r\n./y/a.c,=SUM(1),2\r\n'
                        "b.c,=SUM(1),1e3\r\n"),
            [{"class": "sort, fast", "time": 1.5}, {"class": "=SUM(1)", "time": 1000},
             {"class": "=SUM(1)", "time": 2}])
        self.assertEqual(self.messages, "")
        self.assertEqual(self.labels("f,n\nstep,1\na.c,2\n", "y"), [{"n": 1}, {"n": 2}])
        self.assertEqual(self.labels("f,n\nmain,1\ny/a.c:main,2\nstep,3\n", "y"),
                         [{"n": 3}, {"n": 2}])
        self.assertEqual(self.labels("f,n\ny,4\n", "y/", "--per=input"), [{"n": 4}])

    def test_labels_are_the_target_in_tu(self):
        for rows, name, values in [("x/a.c,z\nx/b.c,k\ny/a.c,z", "labels", [1, 0, 1]),
                                   ("x/a.c,7\nx/b.c,\ny/a.c,0", "labels", [7, -1, 0]),
                                   ("a.c,0.5\nb.c,2", "attributes", [0.5, 2, 0.5])]:
            Path("labels.csv").write_text("source,y\n" + rows)
            export("tu", "set", ".", "--per=unit", "--labels=labels.csv")
            self.assertEqual(np.loadtxt(f"set/set_graph_{name}.txt").tolist(), values)
            self.assertEqual(sum(os.path.exists(f"set/set_graph_{target}.txt")
                                 for target in ("labels", "attributes")), 1)

    def test_doubtful_labels_are_warned_of(self):
        self.assertEqual(self.labels("source,kind\na.c,p\nc.c,q\n")[1], {"kind": None})
        self.assertRegex(self.messages, "(?s)no row names 1 of the 3 graphs, such as x/b.c"
                                        ".*labels.csv:3: 'c.c' labels no graph")
        self.labels('source,time\na.c,"1,5"\nb.c,2\n')
        self.assertRegex(self.messages, "labels.csv:2: '1,5' is not a plain number")
        self.labels("source,kind\na.c,Sort\nb.c,sort.\n")
        self.assertRegex(self.messages, "'Sort' and 'sort.' are two classes")

    def test_labels_may_be_separated_by_semicolons_or_tabs(self):
        text = "source,y\na.c,1\nb.c,2\n"
        for separator in ";\t":
            self.assertEqual(self.labels(text.replace(",", separator)), self.labels(text))

    def test_wrong_labels_are_refused(self):
        for text, message in [("a.c,1\nb.c,2\n", "first row holds labels"),
                              ("source\na.c\n", "only one column"),
                              ("source,y\na.c,1\na.c,2\n", "csv:3: line 2 gives a.c other labels"),
                              ("source,y\n,1\n", "csv:2: the first cell is empty"),
                              ("source,y\nc.c,1\n", "no row names a graph.*such as x/a.c"),
                              ("f,y\nmain,1\nstep,2\n", "both name a part of x/a.c"),
                              (",".join(map(str, range(5000))) + "\na.c,1", "at most 4096")]:
            self.assertIsNone(self.labels(text))
            self.assertRegex(self.messages, message)
        os.truncate("labels.csv", 65 << 20)
        self.assertRegex(attempt("y", "--labels=labels.csv")[1], "up to 64 MiB")

    def test_a_data_set_takes_lists_and_masks(self):
        graphs = staticprof.load(export("npz", "a.npz", ".", "--per=unit"))
        for key in [1, 2], np.array([1, -1]), [False, True, True], np.arange(3) > 0, ["x/b.c", 2]:
            self.assertEqual([graph.name for graph in graphs[key]], ["x/b.c", "y/a.c"])
        self.assertEqual((len(graphs[[]]), graphs[np.int64(0)].name), (0, "x/a.c"))
        with self.assertRaisesRegex(IndexError, "2 values for 3 graphs"):
            graphs[[True, False]]

    def test_the_kernel_takes_units_and_names_its_rows(self):
        run(STATICPROF, "kernel", "y", "--train=x", "--per=unit", "--format=npy", "-o", "k.npy")
        self.assertEqual(np.load("k.npy").shape, (1, 2))
        self.assertEqual(json.loads(Path("k.names.json").read_text()),
                         {"rows": ["y/a.c"], "columns": ["x/a.c", "x/b.c"]})

    def test_the_sample_of_version_2_still_loads(self):
        (graph,) = staticprof.load(ROOT / "testsuite/samples/dataset-2/unit.npz")
        self.assertEqual(set(graph.tables["functions"]["function"]),
                         {"main", "work", "often", "never"})
        self.assertEqual(graph.attributes["measured_invocations"], 1 + 2 + 26)


class SetOfFunctions(Scratch):
    def names(self, source, *flags, **compiler):
        compile_with("--features", *flags, "-c", source, "-o", "a.o", **compiler)
        names = sorted(graph.name for graph in staticprof.load(export("npz", "a.npz", "a.sprof")))
        self.assertEqual(sorted(graph.name for graph in staticprof.load("a.cfg.yaml")), names)
        return names

    def test_the_c_library_adds_none(self):
        Path("a.c").write_text("""#include <arpa/inet.h>
            #include <stdio.h>
            #include <stdlib.h>
            static inline int own(const char *s) { return ntohl(atoi(s)); }
            int main(int n, char **words) { printf("%d", own(*words)); return putchar(n); }""")
        for flags in ["-O0"], ["-O2"], ["-O2", "-D_FORTIFY_SOURCE=2"]:
            self.assertEqual(self.names("a.c", *flags), ["main", "own"])
        self.assertEqual(run(STATICPROF, "kernel", "a.sprof").split()[0], b"name,own,main")

    def test_the_cxx_library_adds_the_same_at_every_level(self):
        Path("a.cc").write_text("""#include <string>
            std::string f(std::string a) { a.push_back('x'); return a.substr(1) + a; }""")
        self.assertEqual(self.names("a.cc", "-O2", compiler=GXX),
                         self.names("a.cc", "-O0", compiler=GXX))

    def test_uncalled_statics_are_kept_or_named(self):
        for source, compiler in ("a.c", GCC), ("a.cc", GXX):
            Path(source).write_text("""#include <stdlib.h>
                static int inner(void) { return 1; } static int outer(void) { return inner(); }
                static int used(void) { return 0; } int main(void) { return used(); }""")
            self.assertEqual(len(self.names(source, "-O2", compiler=compiler)), 2)
            named = re.search(r"dropped 2 static functions .*\((.*)\).*-fkeep-static-functions",
                              attempt("a.sprof")[1])
            self.assertEqual(set(named[1].split(", ")), {f"{source}:inner", f"{source}:outer"})
            for flags in ["-O0"], ["-O2", "-fkeep-static-functions"]:
                self.assertEqual(len(self.names(source, *flags, compiler=compiler)), 4)
                self.assertEqual(attempt("a.sprof"), (0, ""))
