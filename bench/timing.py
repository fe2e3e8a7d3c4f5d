"""Measure a whole command."""

from __future__ import annotations

import os
import subprocess
import sys


def cost_of(command: list[str]) -> tuple[float, float]:
    """Return CPU seconds and peak memory in MB.

    On Linux the peak is never below the caller's own, so call this from a small process.
    """
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6
