#!/usr/bin/env python3
"""Time lesionlab beside the NumPy baseline, in turn, and print a Markdown table.

    python bench/compare.py ./lesionlab [CASE ...]

lesionlab's figure is the CPU time of the whole command on an empty store. NumPy's is the CPU
time that it reports on one thread, without interpreter start-up or imports.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from inputs import write_patterns
from timing import cost_of

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Case:
    """One job, as a study with overrides and as the baseline's arguments."""

    study: str
    overrides: str
    baseline: str


CASES = {
    "hopfield-small": Case("hopfield-small", "", "hopfield-small --replicates 200000"),
    "hopfield-large": Case("hopfield-large", "", "hopfield --update async --replicates 200"),
    "hopfield-sync": Case(
        "hopfield-large", "model.update=sync", "hopfield --update sync --replicates 200"
    ),
    "hopfield-200": Case(
        "hopfield-large",
        "replicates=4000 task.patterns.size=200 task.patterns.random=15 task.cues.count=45",
        "hopfield --update async --replicates 4000 --n 200 --patterns 15 --cues 45",
    ),
    "hopfield-4000": Case(
        "hopfield-large",
        "replicates=4 task.patterns.size=4000 task.patterns.random=200",
        "hopfield --update async --replicates 4 --n 4000 --patterns 200",
    ),
    "parity-speed": Case("parity-speed", "", "mlp --replicates 2048"),
    "dense": Case("dense", "", "dense"),
    "dense-batches": Case("dense", "model.batch=128", "dense --batch 128"),
}


def time_baseline(case: Case) -> float:
    env = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS_")}
    env["OPENBLAS_NUM_THREADS"] = "1"
    command = [sys.executable, str(HERE / "baseline_numpy.py"), *case.baseline.split()]
    report = subprocess.run(command, env=env, check=True, capture_output=True).stdout
    return float(json.loads(report)["cpu_seconds"])


def time_lesionlab(binary: str, case: Case) -> tuple[float, float]:
    """Return CPU seconds and peak memory in MB."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [binary, "run", str(HERE / "studies" / f"{case.study}.yaml"), "--quiet"]
        if case.study == "dense":
            write_patterns(Path(scratch, "patterns.csv"), 4096, 1)
            command.append(f"--set=task.patterns.file={scratch}/patterns.csv")
        command += ["--store", f"{scratch}/store", "--out", f"{scratch}/out"]
        return cost_of(command + [f"--set={override}" for override in case.overrides.split()])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary")
    parser.add_argument("cases", nargs="*", help=", ".join(CASES))
    parser.add_argument("--rounds", type=int, default=3, help="the best of this many counts")
    args = parser.parse_args()
    if unknown := set(args.cases) - set(CASES):
        parser.error(f"no such case: {', '.join(sorted(unknown))}")
    print("| Case | NumPy, CPU s | lesionlab, CPU s | Ratio | Peak MB |\n|---|---|---|---|---|")
    for name in args.cases or CASES:
        case = CASES[name]
        rounds = [
            (time_baseline(case), *time_lesionlab(args.binary, case)) for _ in range(args.rounds)
        ]
        theirs, ours = min(r[0] for r in rounds), min(r[1] for r in rounds)
        memory = max(r[2] for r in rounds)
        print(f"| {name} | {theirs:.1f} | {ours:.2f} | {theirs / ours:.1f} | {memory:.0f} |")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
