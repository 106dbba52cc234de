"""plain_logs.py with polars reading only the needed columns."""

import sys
from pathlib import Path

import polars as pl

from tests.benchmarks.peers.plain_logs import WANTED, stable_means

types = dict.fromkeys(WANTED, pl.Float64) | {"time": pl.Datetime}
days = [pl.read_csv(path, columns=WANTED, schema_overrides=types) for path in sorted(Path(sys.argv[1]).glob("*.csv"))]
print(len(stable_means(pl.concat(days).to_pandas())), "stages")
