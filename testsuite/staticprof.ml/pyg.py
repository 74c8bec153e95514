"""The tu export and to_pyg in PyTorch Geometric. `make check-pyg` runs these."""

from pathlib import Path

import numpy as np
import torch
from torch_geometric.datasets import TUDataset
from torch_geometric.loader import DataLoader
from torch_geometric.nn import GCNConv

import staticprof
from support import Scratch, build_and_run, compile_with, export, random_program


class LocalTUDataset(TUDataset):
    def download(self):
        raise AssertionError(f"{self.raw_dir} lacks the files that TUDataset looks for")


class Geometric(Scratch):
    def setUp(self):
        super().setUp()
        Path("random.c").write_text("void a(void) {}" + random_program(4) + "void z(void) {}")
        build_and_run("random.c")
        self.graphs = staticprof.load(export("npz", "a.npz", ".", "--counts=."))

    def test_the_tu_reader_gets_every_graph(self):
        export("tu", "data/set/raw", ".", "--counts=.")
        dataset = LocalTUDataset("data", "set", use_node_attr=True, use_edge_attr=True)

        def summary(x, edges, probabilities, invocations):
            rows = zip(*edges.tolist(), probabilities.tolist())
            kept = [(a, b, probability) for a, b, probability in rows if a != b]
            return x.tolist(), sorted(kept), float(invocations)

        self.assertEqual(
            sorted(summary(d.x, d.edge_index, d.edge_attr[:, 0], d.y[0, 0]) for d in dataset),
            sorted(summary(np.float32(g.x), g.edge_index, np.float32(g.edges["probability"]),
                           g.attributes["measured_invocations"]) for g in self.graphs))

    def test_to_pyg_loses_nothing(self):
        for graph, data in zip(self.graphs, self.graphs.to_pyg(np.float64)):
            data.validate()
            node, edge = graph.features.node, graph.features.edge
            for name, values in graph.nodes.items():
                found = data.x[:, node.index(name)] if name in node else data[f"node_{name}"]
                np.testing.assert_array_equal(found, values)
            for name in graph.edges.keys() - {"from", "to", "kind"}:
                found = (data.edge_attr[:, edge.index(name)] if name in edge
                         else data[f"edge_{name}"])
                np.testing.assert_array_equal(found, graph.edges[name])
            self.assertEqual([staticprof.EDGE_KINDS[kind] for kind in data.edge_type],
                             graph.edges["kind"].tolist())
            for index, table in [(data.edge_index, graph.edges),
                                 (data.dominator_edge_index, graph.relations["dominator_edges"]),
                                 (data.def_use_edge_index, graph.relations["def_use_edges"])]:
                np.testing.assert_array_equal(index + 1, [table["from"], table["to"]])
            whole = dict(zip(graph.features.graph, data.graph_attr[0]))
            for name, value in graph.attributes.items():
                self.assertEqual(whole[name] if name in whole else data[name], value)

    def test_batches_keep_edges_within_their_graphs(self):
        for graphs in self.graphs, staticprof.load(export("json", "a.json", ".")):
            (batch,) = DataLoader(graphs.to_pyg(), batch_size=len(graphs))
            self.assertEqual(batch.name, [graph.name for graph in graphs])
            for name, table in {"edges": None, **graphs[0].relations}.items():
                owners = batch.batch[batch[f"{name[:-1]}_index"]]
                sizes = [len((g.relations[name] if table else g.edges)["from"]) for g in graphs]
                np.testing.assert_array_equal(owners, [np.repeat(range(len(graphs)), sizes)] * 2)

    def test_huge_estimates_stay_finite(self):
        Path("deep.c").write_text("void g(void); void f(void) {"
                                  + "for (int i = 0; i < 1000000; i++)" * 8 + "g(); }")
        compile_with("", "-c", "deep.c")
        (data,) = staticprof.load(export("npz", "deep.npz", "deep.sprof")).to_pyg()
        self.assertEqual(data.x.max(), torch.finfo(torch.float32).max)

    def test_a_network_trains_on_it(self):
        torch.manual_seed(0)
        (batch,) = DataLoader(self.graphs.to_pyg(), batch_size=len(self.graphs))
        layer = GCNConv(batch.num_node_features, 1)
        optimizer = torch.optim.Adam(layer.parameters(), lr=0.05)
        losses = []
        for _ in range(50):
            optimizer.zero_grad()
            guess = layer(batch.x.log1p(), batch.edge_index).squeeze()
            loss = torch.nn.functional.mse_loss(guess, batch.y.log1p())
            loss.backward()
            optimizer.step()
            losses.append(loss.item())
        self.assertLess(losses[-1], batch.y.log1p().var())
