"""The control-flow graphs of staticprof, as data for machine learning.

    graphs = staticprof.load("program.npz")
    graphs["main"].x              # NumPy: a row of features for each block
    graphs.to_dataframe("nodes")  # also to_networkx() and to_pyg()
"""

from .graph import EDGE_KINDS, Dataset, Features, Graph
from .loading import load
from .reading import LoadError

__version__ = "0.1.0"
__all__ = ["EDGE_KINDS", "Dataset", "Features", "Graph", "LoadError", "load"]
