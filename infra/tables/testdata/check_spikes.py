"""Check that pandas and DuckDB read a Parquet file of spikes as its twin in CSV."""

import sys

import duckdb
import pandas as pd

parquet, text = sys.argv[1:]
expected = pd.read_csv(text, keep_default_na=False)
for table in pd.read_parquet(parquet), duckdb.read_parquet(parquet).df():
    pd.testing.assert_frame_equal(table, expected, check_dtype=False, check_exact=True)

# A filter makes DuckDB trust the statistics of the row groups.
late = duckdb.read_parquet(parquet).filter("sample = 4 and step > 90 and time_s > 27")
assert len(late) == len(expected.query("sample == 4 and step > 90 and time_s > 27")) > 0
