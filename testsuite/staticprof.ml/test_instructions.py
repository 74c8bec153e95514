"""Instruction graphs. What is expected follows from the source and from docs/features.md."""

import re
from collections import Counter
from pathlib import Path

import networkx
import numpy as np

import staticprof
from support import CASES, GCC, GXX, ROOT, Scratch, build_and_run, compile_with, export, \
    random_program


def graphs_of(source, *options, name="a.c"):
    Path(name).write_text(source)
    compile_with("", "-O2", "-c", name, compiler=GXX if name.endswith(".cc") else GCC)
    return staticprof.load(export("npz", "a.npz", "a.sprof", "--level=instruction", *options))


def find(network, **wanted):
    return [n for n, row in network.nodes(data=True) if wanted.items() <= row.items()]


def inputs(network, node):
    """By position, the text of each input, or else its token."""
    edges = [(edge["position"], network.nodes[source])
             for source, _, edge in network.in_edges(node, data=True) if edge["kind"] == "data"]
    return [(position, row["text"] or row["token"])
            for position, row in sorted(edges, key=lambda edge: edge[0])]


def flows(network, kind):
    return sorted((network.nodes[a]["token"], network.nodes[b]["token"], edge["position"])
                  for a, b, edge in network.edges(data=True) if edge["kind"] == kind)


class Instructions(Scratch):
    def test_a_whole_small_graph(self):
        source = "double f(double x, double y)\n{\nreturn x * x - y;\n}"
        (network,) = graphs_of(source).to_networkx()
        self.assertEqual(flows(network, "control"), [("mul", "sub", 0), ("sub", "return", 0)])
        self.assertEqual(flows(network, "data"), [
            ("mul", "value", 0), ("parameter", "mul", 0), ("parameter", "mul", 1),
            ("parameter", "sub", 1), ("sub", "value", 0), ("value", "return", 0),
            ("value", "sub", 0)])
        self.assertEqual(len(network), 3 + 2 + 2)
        self.assertEqual({row["type"] for row in network.nodes.values()}, {"f64"})
        for node in find(network, kind="instruction"):
            self.assertLess(dict(line=3, block=1, frequency=1).items(), network.nodes[node].items())

    def test_places_are_spelt_out(self):
        network = graphs_of("""int a[9][9]; struct s { long first; short second; };
            void f(int i, int j, struct s *p, short v) { a[j][i] = a[i][j]; p->second = v; }
        """)["f"].to_networkx()
        (load,) = find(network, token="load", type="i32", value=4)
        self.assertEqual(inputs(network, load), [(0, "a"), (1, "i"), (2, "j")])
        element, field = find(network, token="store")
        self.assertEqual(inputs(network, element), [(0, "value"), (1, "a"), (2, "j"), (3, "i")])
        self.assertEqual(inputs(network, field), [(0, "v"), (1, "p"), (2, "second")])
        self.assertEqual(len(find(network, token="offset", value=8)), 1)
        # The first store defines `a`. The second goes through a pointer.
        self.assertEqual([flow for flow in flows(network, "data") if flow[0] == "store"],
                         [("store", "global", 0)])

    def test_branches_and_constants(self):
        network = graphs_of("""void yes(unsigned), no(const char *, float);
            void f(unsigned x, int a, int b) { if (a < b) yes(x - 1); else no("hello", 2.5f); }
        """)["f"].to_networkx()
        self.assertEqual([flow[1:] for flow in flows(network, "control") if flow[0] == "if_lt"],
                         [("add", 0), ("call", 1)])
        constants = [network.nodes[n] for n in find(network, kind="constant")]
        self.assertEqual(sorted((c["token"], c["type"], c["value"]) for c in constants),
                         [("minus_one", "u32", -1), ("number", "f32", 2.5),
                          ("string", "pointer", 5)])
        (call,) = find(network, token="call", callee="no")
        self.assertEqual(inputs(network, call), [(0, "hello"), (1, "number")])

    CALLS = """void abort(void); int puts(const char *);
        static int leaf(int x) { if (!x) abort(); return x; }
        int (*hook)(int) = leaf;
        int main(int n, char **words) { puts(*words); puts(words[1]); return leaf(n) + hook(n); }"""

    def test_calls_lead_into_callees_or_to_one_node_for_each(self):
        main = graphs_of(self.CALLS)["main"].to_networkx()
        self.assertEqual(sorted(main.nodes[n]["callee"] for n in find(main, token="external")),
                         ["leaf", "puts"])
        (unit,) = graphs_of(self.CALLS, "--per=unit").to_networkx()
        self.assertEqual(Counter(flows(unit, "call")), {
            ("call", "external", 0): 3, ("external", "call", 1): 2,  # abort does not return
            ("call", "if_eq", 0): 1, ("return", "call", 1): 1,
            ("call_pointer", "if_eq", 0): 1, ("return", "call_pointer", 1): 1})

    def test_cxx_callees_are_demangled_and_virtual_calls_find_their_targets(self):
        graph = graphs_of("""namespace n { void g(int); }
            struct A { virtual int get(); }; int A::get() { return 1; }
            A *make() { return new A; }
            int f(A *a) { n::g(2); return a->get(); }""", name="a.cc")["f"]
        self.assertEqual(set(graph.nodes["callee"]), {"", "n::g(int)", "A::get()"})
        self.assertIn("call_virtual", graph.nodes["token"])

    def test_they_agree_with_the_blocks_and_their_counts(self):
        Path("random.c").write_text(random_program(seed=5, functions=10))
        build_and_run("random.c")
        blocks = staticprof.load(export("npz", "b.npz", ".", "--counts=."))
        graphs = staticprof.load(export("npz", "i.npz", ".", "--counts=.", "--level=instruction"))
        self.assert_agree(
            graphs, staticprof.load(export("tu", "set", ".", "--counts=.", "--level=instruction")))
        for coarse, fine in zip(blocks, graphs):
            nodes, tokens = fine.nodes, fine.nodes["token"]
            real = (nodes["kind"] == "instruction") & (tokens != "external")
            rows = nodes["block"][real] - 1
            # Of the ten counts, a test is two instructions and a PHI none.
            weights = [bool(re.match("if_|switch", t)) + (t != "phi") for t in tokens[real]]
            np.testing.assert_array_equal(np.bincount(rows, weights), coarse.nodes["instructions"])
            for column in "frequency", "loop_depth", "measured_count":
                np.testing.assert_array_equal(nodes[column][real], coarse.nodes[column][rows])
            leaving = ~np.isnan(fine.edges["measured_count"])
            self.assertEqual(
                sorted(zip(*nodes["block"][fine.edge_index[:, leaving]],
                           fine.edges["measured_count"][leaving])),
                sorted(zip(coarse.edges["from"], coarse.edges["to"],
                           coarse.edges["measured_count"])))

    def test_odd_code_has_words_and_every_value_one_definition(self):
        for name in "setjmp.c computed-goto.c asm-goto.c infinite.c exceptions.cc expect.c".split():
            for graph in graphs_of((CASES / name).read_text(), name="a" + Path(name).suffix):
                network = graph.to_networkx()
                self.assertNotIn("other", graph.nodes["token"])
                self.assertEqual({network.in_degree(n) for n in find(network, token="value")} - {1},
                                 set())
                control = networkx.DiGraph(
                    (a, b) for a, b, kind in network.edges(data="kind") if kind == "control")
                control.add_node(1)
                self.assertEqual({1} | networkx.descendants(control, 1),
                                 set(find(network, kind="instruction"))
                                 - set(find(network, token="external")))

    def test_operations_that_only_gcc_names_have_words_of_ours(self):
        graph = graphs_of("""unsigned f(unsigned x, int a, int *p) {
            asm volatile("");
            return (x << 3 | x >> 29) + __builtin_add_overflow(a, a, p); }""")["f"]
        self.assertLess({"asm", "rotate", "checked"}, set(graph.nodes["token"]))

    def test_the_manual_lists_the_vocabulary_and_the_sample_keeps_its_numbers(self):
        graph = graphs_of("void f(void) {}")["f"]
        section = (ROOT / "docs/features.md").read_text().split("## Vocabulary")[1]
        rows = re.findall(r"^\| (?:Instruction|Variable|Constant|Type)s \|(.*)", section, re.M)
        self.assertEqual(re.findall(r"`(\w+)`", "".join(rows)), [*graph.vocabulary, *graph.types])
        (old,) = staticprof.load(ROOT / "testsuite/samples/dataset-2/instructions.npz")
        self.assertEqual(graph.vocabulary[:len(old.vocabulary)], old.vocabulary)
        self.assertEqual(graph.types[:len(old.types)], old.types)
        self.assertEqual(old.labels, {"class": "loop"})
        self.assertEqual(set(old.nodes["callee"]), {"", "work", "often"})
