"""sums.py EDGE_COUNTS TRACED_COUNTS INSTRUMENTS, for the units in the current directory.

Prints how many edges ran, then each sum that is wrong.
"""

import sys

from corpus.sums import compare

edge_counts, traced_counts, instruments = sys.argv[1:]
by_edges, traced = ([".", "--counts", counts] for counts in (edge_counts, traced_counts))
edges, faults = compare(by_edges, traced, instruments)
print(edges, *faults, sep="\n")
