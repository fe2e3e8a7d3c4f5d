#!/usr/bin/env python3
"""Run a study on one one-core worker, on two, and on the embedded engine, as a Markdown table.

    python bench/fleet.py ./lesionlab [STUDY]

It needs Linux, two idle cores, and temporal and taskset on PATH. Each worker is pinned to a core of
its own. The development server and the starter are not, so they compete with the second worker.

Orchestration is the CPU time of the server and the starter, and that of the workers when the study
is run again and every block is reused, scaled to the first run's number of activities. For the
embedded engine it is the whole of that second run.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from timing import cost_of


@dataclass
class Run:
    elapsed: float
    starter: float
    server: float
    workers: float
    activities: int
    blocks: int
    digest: str

    @property
    def cpu(self) -> float:
        return self.starter + self.server + self.workers


@contextmanager
def running(command: list[str], log: Path, ready: str) -> Iterator[int]:
    """Give the ID of a process once it has printed that it is ready."""
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output)
    try:
        while ready not in log.read_text():
            if process.poll() is not None:
                sys.exit(f"{' '.join(command)} ended:\n{log.read_text()}")
            time.sleep(0.1)
        yield process.pid
    finally:
        process.kill()
        process.wait()


def cpu_of(processes: list[int]) -> float:
    stats = [Path(f"/proc/{pid}/stat").read_text().rsplit(")")[-1].split() for pid in processes]
    return sum(int(fields[11]) + int(fields[12]) for fields in stats) / os.sysconf("SC_CLK_TCK")


def activities_of(ports: list[int]) -> int:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    pages = [direct.open(f"http://127.0.0.1:{port}/metrics").read().decode() for port in ports]
    counts = re.findall(r"^lesionlab_block_seconds_count\S* (\d+)", "".join(pages), re.MULTILINE)
    return sum(map(int, counts))


def measure(command: list[str], out: Path, server: list[int], ports: dict[int, int]) -> Run:
    """Time a run. The ports are those of the workers' metrics, by process ID."""
    workers, activities_before = list(ports), activities_of(list(ports.values()))
    server_before, workers_before, began = cpu_of(server), cpu_of(workers), time.monotonic()
    starter, _ = cost_of([*command, "--out", str(out)])
    elapsed = time.monotonic() - began
    manifest = json.loads((out / "manifest.json").read_text())
    return Run(
        elapsed,
        starter,
        cpu_of(server) - server_before,
        cpu_of(workers) - workers_before,
        activities_of(list(ports.values())) - activities_before,
        manifest["blocks"]["total"],
        manifest["results_sha256"],
    )


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def run_twice(binary: str, study: str, cores: list[int]) -> tuple[Run, Run]:
    """Run on an empty store and then on the full one, with a worker on each of the cores."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        options, server, workers = ["--store", f"{folder}/store"], [], {}
        if cores:
            port = free_port()
            options += ["--temporal", f"127.0.0.1:{port}"]
            serve = ["temporal", "server", "start-dev", "--ip", "127.0.0.1", "--port", str(port)]
            serve += ["--headless", "--log-level", "error"]
            serve += ["--dynamic-config-value", "frontend.enableServerVersionCheck=false"]
            server.append(stack.enter_context(running(serve, folder / "server", f":{port}")))
        for core in cores:
            work = ["taskset", "-c", str(core), binary, "worker", "--cores", "1", *options]
            port = free_port()
            work += ["--listen", f"127.0.0.1:{port}"]
            workers[stack.enter_context(running(work, folder / str(core), "worker ready"))] = port
        command = [binary, "run", study, *options]
        first = measure(command, folder / "first", server, workers)
        return first, measure(command, folder / "again", server, workers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("binary")
    parser.add_argument(
        "study", nargs="?", default=str(Path(__file__).parent / "studies/fleet.yaml")
    )
    arguments = parser.parse_args()
    for name in [name for name in os.environ if name.startswith(("LESIONLAB_", "TEMPORAL_"))]:
        del os.environ[name]  # or the runs might go to the user's own cluster
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        sys.exit("two cores are needed")

    print("| Fleet | Blocks | Elapsed s | Speed-up | CPU s | Server | Starter | Workers | Share |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|")
    runs: list[Run] = []
    for name, used in [("One worker", cores[:1]), ("Two workers", cores[:2]), ("Embedded", [])]:
        first, again = run_twice(arguments.binary, arguments.study, used)
        runs.append(first)
        if first.digest != runs[0].digest:
            sys.exit(f"{name}: the results differ from one worker's")
        starter = first.starter if used else again.starter
        workers = again.workers * first.activities / again.activities if used else 0
        share = (first.server + starter + workers) / first.cpu
        print(
            f"| {name} | {first.blocks} | {first.elapsed:.1f} | {runs[0].elapsed / first.elapsed:.2f}"
            f" | {first.cpu:.1f} | {first.server:.2f} | {starter:.2f} | {workers:.2f}"
            f" | {share:.1%} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
