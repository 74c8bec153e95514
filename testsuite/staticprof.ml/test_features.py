"""The columns and the graphs of BASE.cfg.yaml, against counts by hand, NetworkX and GCC's dump."""

import re
from pathlib import Path

import networkx
import yaml

import staticprof
from support import CASES, HERE, Scratch, compile_with, random_program


def features_of(source, *options):
    compile_with("--features", "-c", source, "-o", "out.o", *options)
    return staticprof.load("out.cfg.yaml")


def pairs(table):
    return sorted(zip(table["from"].tolist(), table["to"].tolist()))


class Columns(Scratch):
    def assert_sums(self, graph, **expected):
        self.assertEqual({name: graph.nodes[name].sum() for name in expected}, expected)

    def assert_milepost(self, graph, **expected):
        self.assertEqual({name: graph.attributes[name] for name in expected}, expected)

    def test_integer_and_floating_point_arithmetic_are_apart(self):
        graphs = features_of(HERE / "inputs/features.c")
        self.assert_sums(graphs["integers"], int_add=1, int_sub=1, int_mult=1, int_div=2,
                         float_add=0, float_sub=0, float_mult=0, float_div=0)
        self.assert_sums(graphs["reals"], float_add=1, float_sub=1, float_mult=1, float_div=1,
                         int_add=0, int_sub=0, int_mult=0, int_div=0)
        self.assert_sums(graphs["bits"], bitwise=3, convert=1, calls=0, phis=0)
        self.assert_sums(graphs["calls"], calls=5)

    def test_trip_counts_are_runs_of_the_body(self):
        found = {g.name: g.nodes["trip_count"].max() for g in features_of(CASES / "trip-counts.c")}
        self.assertEqual(found, dict(up=100, down=50, step=34, dowhile=10, viavar=64, ptr=16,
                                     uchar=10, zero=0, cont=20, twolatch=20, param=0, early=100))

    def test_a_block_takes_after_its_innermost_loop(self):
        nodes = features_of(HERE / "inputs/features.c")["nest"].nodes
        self.assertEqual(set(zip(nodes["loop_depth"], nodes["trip_count"])),
                         {(0, 0), (1, 3), (2, 7)})
        self.assertAlmostEqual(nodes["frequency"][nodes["calls"] == 1].item(), 21)

    def test_setjmp_makes_no_loop(self):
        Path("a.c").write_text("#include <setjmp.h>\njmp_buf b; void g(void);\n"
                               "void f(void) { if (!setjmp(b)) g(); g(); }")
        graph = features_of("a.c")["f"]
        self.assertEqual(graph.nodes["loop_depth"].max(), 0)
        self.assertGreater(graph.attributes["abnormal_edges"], 0)

    def test_milepost_features_of_a_loop(self):
        # 1: i = 0, jump.  2: widen i, scale, add to a, store 0, i + 1, jump.  3: PHI, test.
        # 4: return.  The 32-bit constants are 0, 0, 1 and the bound; the 64-bit one is the scale.
        graph = features_of(HERE / "inputs/features.c")["clear"]
        expected = dict.fromkeys(graph.features.graph, 0) | dict(
            blocks=4, blocks_1_successor=2, blocks_2_successors=1, blocks_1_predecessor=2,
            blocks_2_predecessors=1, blocks_1_in_1_out=1, blocks_2_in_2_out=1, small_blocks=4,
            blocks_no_phis=3, blocks_few_phis=1, blocks_few_phi_arguments=1, edges=4,
            instructions_per_block=11 / 4, phis_per_block=1 / 4, arguments_per_phi=2,
            instructions=11, assignments=6, conditional_branches=1, unconditional_branches=3,
            unary_operations=1, integer_operations=2, operations_with_constant=2,
            constant_assignments=2, pointer_arithmetic=1, dereferences=1, zeros=2, ones=1,
            constants_32_bit=4, constants_64_bit=1, local_references=6, local_variables=2,
            local_pointers=1,
        )
        self.assert_milepost(graph, **expected)

    def test_milepost_features_of_calls_and_variables(self):
        graphs = features_of(HERE / "inputs/features.c")
        self.assert_milepost(graphs["calls"], direct_calls=4, indirect_calls=1,
                             calls_with_pointers=2, calls_with_many_arguments=1,
                             calls_returning_pointer=1, calls_returning_integer=2,
                             variable_addresses=1, function_addresses=1)
        self.assert_milepost(graphs["member"], dereferences=2, variable_addresses=0)
        self.assert_milepost(graphs["globals"], global_references=3, global_variables=2,
                             global_pointers=1, variable_addresses=1, local_variables=0)
        self.assert_milepost(graphs["reals"], float_operations=4, integer_operations=0)
        self.assert_milepost(graphs["choose"], switches=1, blocks_many_successors=1,
                             blocks_many_predecessors=1, critical_edges=1)

    def test_milepost_sizes_of_blocks(self):
        # A block of n calls also has a return.
        Path("a.c").write_text("void g(void);" + "".join(
            f"void f{size}(void) {{ {'g();' * (size - 1)} }}" for size in (14, 15, 500, 501)))
        sizes = [[g.attributes[f"{size}_blocks"] for size in ("small", "medium", "large")]
                 for g in sorted(features_of("a.c"), key=lambda g: int(g.name[1:]))]
        self.assertEqual(sizes, [[1, 0, 0], [0, 1, 0], [0, 1, 0], [0, 0, 1]])

    def test_kinds_are_strings_and_tiny_probabilities_are_numbers(self):
        Path("a.c").write_text("void g(void); void f(void) { for (int i = 0; i < 65535; i++) g(); "
                               "for (long i = 0; i < 100000000000000000000.0 / 100; i++) g(); "
                               "for (long i = 0; i < 1000000000000000000; i++) g(); }")
        features_of("a.c")
        function = yaml.safe_load(Path("out.cfg.yaml").read_text())["functions"][0]
        self.assertEqual(set(function["edge_kinds"]), {"true", "false", "fallthrough"})
        numbers = function["edge_probabilities"] + sum(function["extras"].values(), [])
        self.assertEqual({type(number) for number in numbers}, {int, float})
        self.assertIn(1e18, numbers)
        self.assertTrue(any(abs(number * 65536 - 1) < 1e-9 for number in numbers))


class Relations(Scratch):
    def setUp(self):
        super().setUp()
        Path("random.c").write_text(random_program(seed=1, functions=60))
        self.graphs = features_of("random.c", "-O1", "-fdump-tree-ssa=ssa.txt")
        self.assertEqual(len(self.graphs), 61)

    def test_dominators_and_loop_depths_agree_with_networkx(self):
        for graph in self.graphs:
            cfg = graph.to_networkx()
            tree = networkx.DiGraph(
                (a, b) for b, a in networkx.immediate_dominators(cfg, 1).items() if a != b)
            self.assertEqual(pairs(graph.relations["dominator_edges"]), sorted(tree.edges))

            depth = dict.fromkeys(cfg, 0)
            for head in tree:
                inside = networkx.descendants(tree, head) | {head}
                if inside & set(cfg.predecessors(head)):
                    for block in networkx.ancestors(cfg.subgraph(inside), head) | {head}:
                        depth[block] += 1
            self.assertEqual(graph.nodes["loop_depth"].tolist(), list(depth.values()))

    def test_def_use_edges_and_phis_agree_with_the_dump_of_gcc(self):
        _, *dump = re.split(r"^;; Function (\w+)", Path("ssa.txt").read_text(), flags=re.M)
        self.assertEqual(len(dump), 2 * len(self.graphs))
        for name, text in zip(dump[::2], dump[1::2]):
            blocks = dict(enumerate(re.split(r"<bb \d+> :", text)[1:], 1))
            homes = {value: b for b, code in blocks.items()
                     for value in re.findall(r"^  (?:# )?([\w.]*_\d+) = ", code, re.M)}
            expected = {(homes[value], b) for b, code in blocks.items()
                        for value in re.findall(r"[\w.]*_\d+", code) if homes.get(value, b) != b}
            graph = self.graphs[name]
            self.assertEqual(pairs(graph.relations["def_use_edges"]), sorted(expected), name)
            self.assertEqual(graph.nodes["phis"].tolist(),
                             [code.count("= PHI <") for code in blocks.values()])
