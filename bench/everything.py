#!/usr/bin/env python3
"""Time every job through the binary at three sizes, then beside the peers, as Markdown tables.

    python bench/everything.py ./lesionlab [WORD ...] [--s3 s3://bucket/prefix] [--no-peers]

Words choose the jobs whose names hold them. Each job runs at a tenth of its usual size, at that size
and at ten times it, on an empty store and on inputs from a fresh seed. Growth is the largest size's CPU
time over the usual one's, both less the fixed cost, so 10 is linear. With --s3 and the AWS variables,
the jobs that use a store are also timed there.
"""

from __future__ import annotations

import argparse
import multiprocessing
import os
import random
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import chdir
from multiprocessing.pool import Pool
from pathlib import Path

from jobs import JOBS, Job
from timing import cost_of

PEERS = ["compare.py", "recordings.py", "reservoir.py", "kset.py", "learners.py"]
WITHOUT_STORE = ("init", "inspect", "predict", "calibrate", "verify")


def input_of(job: Job, size: int, seed: int, folder: Path, pool: Pool) -> Path:
    path = folder / f"{size}-{job.file}"
    if job.write and not path.exists():
        pool.apply(job.write, (path, size, seed))
    return path


def measure(binary: str, job: Job, size: int, seed: int, file: Path, s3: str) -> tuple[float, ...]:
    """Return CPU seconds, peak memory in MB and elapsed seconds."""

    def filled(text: str) -> str:
        return text.replace("#", str(size)).replace("@", str(file))

    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        os.environ["LESIONLAB_STORE"] = f"{s3}/{uuid.uuid4()}" if s3 else f"{scratch}/store"
        Path("study.yaml").write_text(f"{{seed: {seed}, {filled(job.study)}}}")
        if job.after_run:
            cost_of([binary, "run", "study.yaml"])
        began = time.perf_counter()
        cost = cost_of([binary, *map(filled, job.command.split())])
        elapsed = time.perf_counter() - began
        if s3:
            cost_of([binary, "gc", "--older-than-days=0"])
        return (*cost, elapsed)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary", type=os.path.abspath)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--s3", default="")
    parser.add_argument("--seed", type=int, default=random.randrange(1_000_000))
    parser.add_argument("--no-peers", action="store_true")
    args = parser.parse_args()
    os.environ |= {"LESIONLAB_QUIET": "true", "LESIONLAB_TEMPORAL": "", "TEMPORAL_ADDRESS": ""}
    print(
        f"Seed {args.seed}.\n\n| Job | Usual size | CPU s | Growth | Peak MB | Elapsed s | On S3 |"
    )
    print("|---|---|--:|--:|--:|--:|--:|")
    pool = multiprocessing.get_context("spawn").Pool(1)  # keeps this process small
    with tempfile.TemporaryDirectory() as folder, pool:
        for name, job in JOBS.items():
            if args.words and not any(word in name for word in args.words):
                continue
            sizes = [max(job.usual // 10, 12 if job.grows == "people" else 1), job.usual]
            sizes.append(10 * job.usual)
            runs = [(n, args.seed, input_of(job, n, args.seed, Path(folder), pool)) for n in sizes]
            cpu, memory, elapsed = zip(*(measure(args.binary, job, *run, "") for run in runs))
            remote = []
            if args.s3 and not job.command.startswith(WITHOUT_STORE):
                remote = [measure(args.binary, job, *run, args.s3)[2] for run in runs]
            work = (cpu[1] - cpu[0]) * sizes[1] / (sizes[1] - sizes[0])
            growth = f"{1 + (cpu[2] - cpu[1]) / work:.0f}" if work > 0.05 else ""  # or it is noise
            series = [", ".join(f"{s:.2f}" for s in seconds) for seconds in (cpu, elapsed, remote)]
            cells = [
                f"{job.usual:,} {job.grows}",
                series[0],
                growth,
                f"{memory[2]:.0f}",
                *series[1:],
            ]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
    for script in [] if args.no_peers or args.words else PEERS:
        print(f"\n{script}\n", flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name(script), args.binary], check=True)


if __name__ == "__main__":
    main()
