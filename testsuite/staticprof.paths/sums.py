"""sums.py EDGE_COUNTS TRACED_COUNTS INSTRUMENTS, for the units in the current directory.

Prints how many edges ran, then each sum that is wrong.
"""

import sys

from corpus.sums import compare

edge_counts, traced_counts, instruments = sys.argv[1:]
edges, faults = compare([".", "--counts", edge_counts], [".", "--counts", traced_counts], instruments)
print(edges, *faults, sep="\n")
