"""Checks that pandas and DuckDB read what write_test.go wrote."""

import sys

import duckdb
import pandas as pd

ROWS = 2**17 + 1001
TRIAL_COLUMNS = "variant damage level repair replicate metric value censored".split()
TRIALS = (
    [("main", "none", 0, "none", i, "error", 0, False) for i in range(ROWS)]
    + [("main", "none", 0, "none", i, "recall", i % 37 / 4, False) for i in range(ROWS)]
    + [("σ=1,b", "prune", 0.3, "retrain", i, "tau", i / 8, i % 3 == 0) for i in range(ROWS)]
    + [("sweep", "", level, "", i, "auc", i, False) for level in range(300) for i in range(2)]
)
CURVE_COLUMNS = "variant damage level repair replicate step metric value".split()
CURVES = [
    ("σ=1,b", "prune", 0.3, "retrain", i, step, "error", value)
    for i in range(50_000)
    for step, value in [(0, 0), (1, 0.5), (10, i)]
]
SUMMARY_COLUMNS = "variant damage level repair metric n estimate low high".split()
SUMMARY = [
    ("main", "none", 0, "none", "error", 1, 0, None, None),
    ("σ=1,b", "prune", 0.3, "retrain", "tau", 20, 1 / 3, -1e-7, 2e6),
]


def check(path: str, columns: list[str], rows: list) -> None:
    frame = pd.read_parquet(path, page_checksum_verification=True)
    assert list(frame.columns) == columns, frame.columns
    cells = frame.astype(object).where(frame.notna(), None)
    assert list(cells.itertuples(index=False, name=None)) == rows, f"pandas: {frame}"

    relation = duckdb.read_parquet(path)
    assert relation.columns == columns, relation.columns
    assert relation.fetchall() == rows, f"DuckDB: {relation}"

    # Filters rely on the row groups' statistics.
    for column, value in [("level", 0.0), ("level", 0.3), ("variant", "σ=1,b"), ("metric", "error")]:
        count = sum(row[columns.index(column)] == value for row in rows)
        assert len(pd.read_parquet(path, filters=[(column, "==", value)])) == count, (column, value)
        assert len(relation.filter(f"{column} = {value!r}")) == count, (column, value)


trials, empty, curves, summary = sys.argv[1:]
check(trials, TRIAL_COLUMNS, TRIALS)
check(empty, TRIAL_COLUMNS, [])
check(curves, CURVE_COLUMNS, CURVES)
check(summary, SUMMARY_COLUMNS, SUMMARY)
