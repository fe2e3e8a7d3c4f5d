#!/usr/bin/env python3
"""Check lesionlab's reservoir against Brian2, time both, and print a Markdown table.

    python bench/reservoir.py ./lesionlab [CASE ...]

Run it from the repository, with Go and Brian2 installed. It stops unless the spike counts and final
weights equal Brian2's exactly. The figures are CPU seconds: Brian2's compiled step loop, the engine
alone, and the whole command on an empty store. With STDP the command makes two passes, one to learn
and a frozen replay, so it is compared with Brian2's two loops together.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import math
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from timing import cost_of

BENCH = Path(__file__).resolve().parent
CASES = {
    "1k": "--shape 10 10 10",
    "10k": "--shape 20 20 25",
    "100k": "--shape 40 50 50 --samples 10",
    "10k-long": "--shape 20 20 25 --samples 1000",
}


def output_of(*command: str | Path, **variables: str) -> str:
    return subprocess.check_output(command, text=True, env=os.environ | variables)


def brian2(folder: Path, stdp: bool, rounds: int) -> dict[str, Any]:
    """Return the driver's result, which is kept because compiling is slow."""
    kept = folder / ("brian2-stdp.json" if stdp else "brian2.json")
    if not kept.exists():
        options = [f"--repeats={rounds}"] + ["--stdp"] * stdp
        kept.write_text(output_of(sys.executable, BENCH / "brian2_reservoir.py", folder, *options))
    return dict(json.loads(kept.read_text()))


def require(what: str, digest: str, expected: str) -> None:
    if digest != expected:
        sys.exit(f"{what} differ from Brian2's")


def time_engine(folder: Path, stdp: bool, rounds: int, peer: dict[str, Any]) -> float:
    options = f"-run=^$ -bench=Workload/{'stdp' if stdp else 'frozen'} -benchtime={rounds}x"
    package = BENCH.parent / "models/spiking/engine"
    text = output_of("go", "test", package, *options.split(), LESIONLAB_WORKLOAD=str(folder))
    counts, weights = re.findall(r"counts (\w+) weights (\w+)", text)[0]
    require("the engine's counts", counts, peer["counts_sha256"])
    require("the engine's weights", weights, peer["weights_sha256"])
    return float(re.findall(r"(\S+) cpu-s", text)[0])


def write_study(folder: Path, stdp: bool) -> Path:
    p = json.loads((folder / "params.json").read_text())
    neuron = {"decay": p["decay"], "threshold": p["threshold"], "refractory": p["refractory_steps"]}
    model = {"kind": "reservoir", "neurons": p["neurons"], "neuron": neuron}
    model |= {"synapses": "synapses.csv", "input_synapses": "input_synapses.csv"}
    if stdp:
        model["stdp"] = {
            "tau_ms": -1 / math.log(p["trace_decay"]),
            "potentiation": p["trace_jump"],
            "depression": p["trace_jump"],
            "max_weight": p["max_weight"],
            "normalise": False,
        }
    task = {"kind": "activity", "spikes": "input_events.csv"}
    task |= {"samples": p["samples"], "steps": p["steps"]}
    study = {"name": "replay", "seed": 1, "replicates": 1, "model": model, "task": task}
    path = folder / ("stdp.yaml" if stdp else "frozen.yaml")
    path.write_text(json.dumps(study, indent=2))
    return path


def time_command(binary: str, study: Path, scratch: Path) -> float:
    options = ["--quiet", "--store", f"{scratch}/store", "--out", f"{scratch}/out"]
    return cost_of([binary, "run", str(study), *options])[0]


def check_export(binary: str, scratch: Path, stdp: bool, peer: dict[str, Any]) -> None:
    """After learning, the exported counts are a frozen replay's, which the driver does not run."""
    path = scratch / "network.npz"
    output_of(binary, "export", scratch / "out", "-q", "--store", scratch / "store", "--out", path)
    arrays = dict(np.load(path))
    weights = arrays["weight"][np.lexsort((arrays["post"], arrays["pre"]))].astype("<f4")
    require("the exported weights", hashlib.sha256(weights).hexdigest(), peer["weights_sha256"])
    if not stdp:
        counts = arrays["spike_counts"].astype("<i4")
        require("the exported counts", hashlib.sha256(counts).hexdigest(), peer["counts_sha256"])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary")
    parser.add_argument("cases", nargs="*", help=", ".join(CASES))
    parser.add_argument("--rounds", type=int, default=3, help="the best of this many counts")
    parser.add_argument("--keep", type=Path, help="reuse the workloads and Brian2's results here")
    args = parser.parse_args()
    if unknown := set(args.cases) - set(CASES):
        parser.error(f"no such case: {', '.join(sorted(unknown))}")
    print("| Case | STDP | Brian2's loop | Engine | Ratio | Whole command | Ratio |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.cases or CASES:
            folder, passes = Path(args.keep or scratch).resolve() / name, 0.0
            if not (folder / "params.json").exists():
                output_of(sys.executable, BENCH / "make_reservoir.py", folder, *CASES[name].split())
            for stdp in [False] if name.endswith("long") else [False, True]:
                peer, study = brian2(folder, stdp, args.rounds), write_study(folder, stdp)
                loop, engine = peer["seconds"], time_engine(folder, stdp, args.rounds, peer)
                runs = [Path(tempfile.mkdtemp(dir=scratch)) for _ in range(args.rounds)]
                whole = min(time_command(args.binary, study, run) for run in runs)
                check_export(args.binary, runs[0], stdp, peer)
                passes += loop
                print(
                    f"| {name} | {'Yes' if stdp else 'No'} | {loop:.3f} | {engine:.3f}"
                    f" | {loop / engine:.1f} | {whole:.2f} | {passes / whole:.1f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
