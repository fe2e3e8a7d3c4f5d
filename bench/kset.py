#!/usr/bin/env python3
"""Time a 64-cell KII array in lesionlab, SciPy and Brian2 at equal error, as a Markdown table.

    python bench/kset.py ./lesionlab

Each program takes its quickest setting whose outputs are within an RMS error of 5e-3 of a tight
reference over the first 100 ms. lesionlab's outputs are read from its EDF export, so its error
includes resampling. It is timed twice: the simulator alone, in a process of its own, and the whole
command on an empty store. The peers' times leave out imports and compiling; kset_peers.py describes
them. Go, SciPy and Brian2 must be installed.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kset_peers import CELLS, CHECKED_MS, INPUTS, TOLERANCE, Floats, Result, error_of
from timing import cost_of

PEERS = {"scipy": "SciPy", "brian2": "Brian2", "brian2-pooled": "Brian2, equal weights pooled"}


def run(binary: str, folder: Path, integrator: str, step_ms: float, duration_ms: int) -> float:
    model = {"kind": "kset", "circuit": "kii-array", "cells": CELLS, "weights": "gate"}
    model |= {"integrator": integrator, "step_ms": step_ms}
    stimulus = [{"ms": duration_ms, "input": INPUTS.tolist()}]
    task = {"kind": "response", "stimulus": stimulus, "lyapunov": False}
    study = folder / "array.yaml"
    study.write_text(json.dumps({"replicates": 1, "model": model, "task": task}))
    options = ["--quiet", "--store", f"{folder}/store", "--out", f"{folder}/out"]
    return cost_of([binary, "run", str(study), *options])[0]


def time_simulator(study: Path, weights: str, rounds: int) -> float:
    package = Path(__file__).resolve().parent.parent / "models/kset/dynamics"
    program = study.with_name("simulator")
    subprocess.check_call(["go", "test", "-c", "-o", program], cwd=package)
    os.environ["LESIONLAB_WORKLOAD"] = str(study)
    chosen = f"-test.bench=Workload/^{weights}"
    command = [str(program), "-test.run=^$", chosen, "-test.benchtime=1x"]
    return min(cost_of(command)[0] for _ in range(rounds))


def read_outputs(path: Path) -> Floats:
    """Return the first record of an EDF file's first signals."""
    content = path.read_bytes()
    signals = int(content[252:256])

    def field(offset: int) -> Floats:
        texts = np.frombuffer(content, "S8", CELLS, 256 + offset * signals)
        return texts.astype(np.float64)[:, None]

    low, high, samples = field(104), field(112), int(field(216)[0, 0])
    codes = np.frombuffer(content, "<i2", CELLS * samples, 256 * (1 + signals))
    return low + (codes.reshape(CELLS, samples) + 32768.0) * (high - low) / 65535


def own_results(
    binary: str, scratch: str, duration_ms: int, rounds: int
) -> Iterator[tuple[Result, Path]]:
    """Yield each integrator's longest accurate step, with its study."""

    def fresh() -> Path:
        return Path(tempfile.mkdtemp(dir=scratch))

    for integrator, steps in {"rk4": (1, 0.5, 0.25), "extrapolated": (0.125, 0.1, 0.05)}.items():
        for step in steps:
            run(binary, folder := fresh(), integrator, step, 2 * CHECKED_MS)
            options = ["--store", f"{folder}/store", "--out", f"{folder}/signals.edf"]
            cost_of([binary, "export", f"{folder}/out", *options])
            if (error := error_of(read_outputs(folder / "signals.edf"))) <= TOLERANCE:
                folders = [fresh() for _ in range(rounds)]
                cost = min(run(binary, each, integrator, step, duration_ms) for each in folders)
                yield (f"{integrator}, {step:g} ms", error, cost), folders[0] / "array.yaml"
                break


def peer_result(peer: str, seconds: int, rounds: int, folder: Path) -> Result:
    kept = folder / f"{peer}-{seconds}.json"
    if not kept.exists():
        command = [sys.executable, str(Path(__file__).with_name("kset_peers.py")), peer]
        alone = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        kept.write_bytes(subprocess.check_output([*command, str(seconds), str(rounds)], env=alone))
    setting, error, cost = json.loads(kept.read_text())
    return setting, error, cost


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary")
    parser.add_argument("--seconds", type=int, default=100, help="the simulated time")
    parser.add_argument("--rounds", type=int, default=3, help="the best of this many counts")
    parser.add_argument("--keep", type=Path, help="reuse the peers' results in this folder")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        results = own_results(args.binary, scratch, 1000 * args.seconds, args.rounds)
        (setting, error, whole), study = min(results, key=lambda result: result[0][2])
        alone, unequal = (time_simulator(study, w, args.rounds) for w in ("equal", "unequal"))
        print("| Program | Setting | RMS error | CPU s | Ratio to simulator | To whole command |")
        print("|---|---|--:|--:|--:|--:|")
        own = {"simulator": alone, "simulator, one link cut": unequal, "whole command": whole}
        for name, cost in own.items():
            checked = "" if "cut" in name else f"{error:.4f}"
            print(f"| lesionlab, {name} | {setting} | {checked} | {cost:.2f} | | |", flush=True)
        kept = Path(args.keep or scratch)
        for peer, name in PEERS.items():
            setting, error, cost = peer_result(peer, args.seconds, args.rounds, kept)
            ratios = f"{cost / alone:.1f} | {cost / whole:.1f}"
            print(f"| {name} | {setting} | {error:.4f} | {cost:.2f} | {ratios} |")


if __name__ == "__main__":
    main()
