#!/usr/bin/env python3
"""Time the classical learners beside scikit-learn's, and print a Markdown table.

    python bench/learners.py ./lesionlab

Both validate a table in five stratified folds, many times over. lesionlab's figure is the CPU time of
the whole command on an empty store, which also reads the table, fits a final model and resamples
intervals. scikit-learn's is that of its fits and predictions on one thread. Both validate logistic
regression beside the other learners, as their baseline.
"""

from __future__ import annotations

import argparse
import importlib
import json
import multiprocessing
import os
import tempfile
import time
from pathlib import Path

import numpy as np

from inputs import write_table
from timing import cost_of

REPLICATES = 40
SHAPES = [(5000, 30), (200, 1000)]


def time_scikit_learn(path: Path, learner: str) -> float:
    linear, ensemble, selection, preprocessing, pipeline = (
        importlib.import_module(f"sklearn.{name}")
        for name in ("linear_model", "ensemble", "model_selection", "preprocessing", "pipeline")
    )
    table = np.loadtxt(path, np.float32, delimiter=",", skiprows=1)
    labels, features = table[:, 0], table[:, 1:]
    # The classes are about equal, and weighing them would slow its binning many times over.
    model = ensemble.HistGradientBoostingClassifier(
        max_iter=150, max_depth=1, max_bins=32, early_stopping=False
    )
    if learner != "stumps":
        last = linear.LogisticRegression(class_weight="balanced")
        if learner == "ridge":
            last = linear.RidgeClassifier(alpha=features.shape[1], class_weight="balanced")
        model = pipeline.make_pipeline(preprocessing.StandardScaler(), last)
    # Its stumps take seconds for each validation, so two stand for all.
    repeats = 2 if learner == "stumps" else REPLICATES
    folds = selection.RepeatedStratifiedKFold(n_splits=5, n_repeats=repeats, random_state=1)
    began = time.process_time()
    for training, held_out in folds.split(features, labels):
        model.fit(features[training], labels[training]).decision_function(features[held_out])
    return (time.process_time() - began) * REPLICATES / repeats


def time_lesionlab(binary: str, path: Path, learner: str) -> float:
    data, split = {"table": str(path), "label": "label"}, {"permutations": 0}
    task = {"kind": "classify", "data": data, "split": split}
    model = {"kind": "classical", "learner": learner}
    with tempfile.TemporaryDirectory() as scratch:
        study = Path(scratch, "study.yaml")
        study.write_text(json.dumps({"replicates": REPLICATES, "model": model, "task": task}))
        options = ["--quiet", "--store", f"{scratch}/store", "--out", f"{scratch}/out"]
        return cost_of([binary, "run", str(study), *options])[0]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary")
    parser.add_argument("--rounds", type=int, default=3, help="the best of this many counts")
    args = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    print("| Learner | Cases × features | scikit-learn, CPU s | lesionlab, CPU s | Ratio |")
    print("|---|---|--:|--:|--:|")
    pool, rounds = multiprocessing.get_context("spawn").Pool(1), range(args.rounds)
    with tempfile.TemporaryDirectory() as folder, pool:
        for cases, features in SHAPES:
            write_table(path := Path(folder, "table.csv"), cases, 1, features)
            for learner in ("ridge", "logistic", "stumps"):
                theirs = sum(
                    min(pool.apply(time_scikit_learn, (path, each)) for _ in rounds)
                    for each in {learner, "logistic"}
                )
                ours = min(time_lesionlab(args.binary, path, learner) for _ in rounds)
                figures = f"{theirs:.2f} | {ours:.2f} | {theirs / ours:.1f}"
                print(f"| {learner} | {cases:,} × {features:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
