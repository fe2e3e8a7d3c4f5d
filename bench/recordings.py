#!/usr/bin/env python3
"""Time lesionlab beside MNE, nibabel and pandas on made-up recordings, and print a Markdown table.

    python bench/recordings.py ./lesionlab [CASE ...]

lesionlab's figure is the CPU time of a whole command on an empty store: inspect, which also checks
every sample, or encode, which also encodes, stores and plots them. The peer's is the
CPU time of its calls on one thread, without interpreter start-up or imports. A second ratio leaves
out lesionlab's start-up and imports too, which are the CPU time of --version.
"""

from __future__ import annotations

import argparse
import importlib
import multiprocessing
import os
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from inputs import write_cohort, write_recording
from timing import cost_of


def time_mne(path: Path, prepare: bool) -> float:
    mne = importlib.import_module("mne")
    mne.set_log_level("ERROR")
    mne.io.read_raw(path).crop(0, 9).load_data().filter(1, 30).resample(100)  # lazy imports
    began = time.process_time()
    raw = mne.io.read_raw(path, preload=True)
    if prepare:  # the quickest order and methods
        raw.resample(100, method="polyphase").filter(1, 30, method="iir")
    return time.process_time() - began


def time_pandas(path: Path, _: bool) -> float:
    pandas = importlib.import_module("pandas")
    began = time.process_time()
    pandas.read_csv(path, skiprows=1, dtype=np.float32)
    return time.process_time() - began


def time_nibabel(path: Path, _: bool) -> float:
    nibabel = importlib.import_module("nibabel")
    began = time.process_time()
    nibabel.load(path).get_fdata(dtype=np.float32)
    return time.process_time() - began


def time_nibabel_survey(path: Path, _: bool) -> float:
    """Also find what inspect reports: the sum, the extremes and the number of NaNs."""
    nibabel = importlib.import_module("nibabel")
    began = time.process_time()
    voxels = nibabel.load(path).get_fdata(dtype=np.float32)
    voxels.sum(dtype=np.float64), voxels.min(), voxels.max(), np.count_nonzero(np.isnan(voxels))
    return time.process_time() - began


@dataclass(frozen=True)
class Case:
    """A file with its length, the peer's timer, and lesionlab's command."""

    file: str
    length: int
    peer: Callable[[Path, bool], float] | None
    command: str


ONE_BAND = "encode --no-export --set=preprocess.bands_hz=[[1,30]]"
CASES = {
    "edf-read": Case("hour.edf", 3600, time_mne, "inspect"),
    "bdf-read": Case("hour.bdf", 3600, time_mne, "inspect"),
    "brainvision-read": Case("hour.vhdr", 3600, time_mne, "inspect"),
    "eeglab-read": Case("hour.set", 3600, time_mne, "inspect"),
    "text-read": Case("short.csv", 600, time_pandas, "inspect"),
    "edf-prepare": Case("hour.edf", 3600, time_mne, ONE_BAND),
    "edf-prepare-10min": Case("short.edf", 600, time_mne, ONE_BAND),
    "edf-export": Case("hour.edf", 3600, None, "encode"),
    "edf-day": Case("day.edf", 86400, None, "encode"),
    "cohort-20": Case("cohort-20.csv", 20, None, "encode"),
    "cohort-200": Case("cohort-200.csv", 200, None, "encode"),
    "cohort-2000": Case("cohort-2000.csv", 2000, None, "encode"),
    "nifti-read": Case("bold.nii", 180, time_nibabel, "inspect"),
    "nifti-survey": Case("bold.nii", 180, time_nibabel_survey, "inspect"),
    "nifti-gzip-read": Case("bold.nii.gz", 180, time_nibabel, "inspect"),
    "nifti-gzip-survey": Case("bold.nii.gz", 180, time_nibabel_survey, "inspect"),
}


def time_lesionlab(binary: str, case: Case, path: Path) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as scratch:
        command = [binary, *case.command.split(), str(path)]
        if case.command != "inspect":
            command += ["--quiet", "--store", f"{scratch}/store", "--out", f"{scratch}/out"]
        return cost_of(command)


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
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    start_up = min(cost_of([args.binary, "--version"])[0] for _ in range(args.rounds))
    print("| Case | Peer, CPU s | lesionlab, CPU s | Ratio | Without start-up | Peak MB |")
    print("|---|--:|--:|--:|--:|--:|")
    pool = multiprocessing.get_context("spawn").Pool(1)  # keeps this process small
    with tempfile.TemporaryDirectory() as folder, pool:
        for name in args.cases or CASES:
            case = CASES[name]
            path = Path(folder) / case.file
            if not path.exists():
                write = write_cohort if name.startswith("cohort") else write_recording
                pool.apply(write, (path, case.length, 1))
            theirs, ours = [], []
            for _ in range(args.rounds if case.peer else 1):
                if case.peer:
                    theirs.append(pool.apply(case.peer, (path, case.command != "inspect")))
                ours.append(time_lesionlab(args.binary, case, path))
            seconds, memory = min(o[0] for o in ours), max(o[1] for o in ours)
            figures = f"| {seconds:.3f} | |"
            if theirs:
                peer = min(theirs)
                ratios = f"{peer / seconds:.1f} | {peer / (seconds - start_up):.1f}"
                figures = f"{peer:.3f} | {seconds:.3f} | {ratios}"
            print(f"| {name} | {figures} | {memory:.0f} |", flush=True)


if __name__ == "__main__":
    main()
