"""Trains a classifier to tell which blocks of a function that runs are never reached.

    python3 unreached_blocks.py lua.npz gzip.npz jq.npz ...

Each file is one program, exported with --counts. Each is scored in turn by a model that was trained
on the others, because the blocks of one program resemble each other too much for a random split.
"""

import sys

import staticprof
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score

if len(sys.argv) < 3:
    sys.exit(__doc__)
graphs = staticprof.load(sys.argv[1:])
if "measured_count" not in graphs[0].nodes:
    sys.exit("These exports have no labels: make them with --counts.")

# A row for each block, with what is known of its function beside it.
functions = graphs.to_dataframe("graphs").set_index("graph").add_prefix("function_")
blocks = graphs.to_dataframe("nodes").join(functions, on="graph")
blocks = blocks[blocks.function_measured_invocations > 0]

columns = [*graphs.features.node, *(f"function_{name}" for name in graphs.features.graph)]
x, y = blocks[columns], blocks.measured_count == 0

print(f"{'program':20} {'blocks':>7} {'unreached':>10} {'estimate AUC':>13} {'model AUC':>10}")
for program in blocks.function_origin.unique():
    test = blocks.function_origin == program
    model = HistGradientBoostingClassifier(random_state=0).fit(x[~test], y[~test])
    learned = roc_auc_score(y[test], model.predict_proba(x[test])[:, 1])
    estimate = roc_auc_score(y[test], -x.frequency[test])
    print(f"{program:20} {test.sum():7} {y[test].mean():10.0%} {estimate:13.2f} {learned:10.2f}")
