"""A 64-cell KII array in SciPy and in Brian2, for kset.py.

    python bench/kset_peers.py scipy|brian2|brian2-pooled SECONDS ROUNDS

Prints the quickest setting that is accurate enough as JSON: its name, its error and its least CPU
seconds for that many simulated seconds, without imports or compiling. Outputs are kept at 1 kHz.

Brian2 holds sums over synapses fixed during a step, which would make every method first order. They
are therefore extrapolated to the middle of the step, which lets it take far longer steps. "pooled"
replaces the 8,064 lateral links by two sums over all cells, which is right only while all the
weights are equal: before any learning or damage.
"""

from __future__ import annotations

import importlib
import json
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Result = tuple[str, float, float]

CELLS, A, B, Q = 64, 0.22, 0.72, 5.0
EE, EI, IE, II = 1.0, 1.6, 1.6, 1.0
LATERAL_E, LATERAL_I = 0.15 / CELLS, -0.1 / CELLS
# Rows receive and columns send, in the order E1, E2, I1, I2.
WITHIN = np.array([[0, EE, -IE, -IE], [EE, 0, 0, -IE], [EI, 0, 0, -II], [EI, EI, -II, 0]])
INPUTS = np.linspace(0.5, 1.5, CELLS)
CHECKED_MS, TOLERANCE = 100, 5e-3
STEPS_MS = [1 / k for k in (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20)]


def solve(method: str, rtol: float, duration_ms: int) -> Floats:
    """Return each cell's E1 at 0, 1, 2... ms."""
    others = 1 - np.eye(CELLS)
    excitation, inhibition = LATERAL_E * others, LATERAL_I * others

    def slope(_: float, state: Floats) -> Floats:
        x, v = state.reshape(2, 4, CELLS)
        q = np.maximum(-1, Q - Q * np.exp((1 - np.exp(x)) / Q))
        u = WITHIN @ q
        u[0] += excitation @ q[0] + INPUTS
        u[3] += inhibition @ q[3]
        return np.concatenate((v, A * B * (u - x) - (A + B) * v), axis=None)

    solution = importlib.import_module("scipy.integrate").solve_ivp(
        slope,
        (0, duration_ms),
        np.zeros(8 * CELLS),
        method,
        t_eval=np.arange(duration_ms),
        rtol=rtol,
        atol=rtol,
    )
    return np.asarray(solution.y[:CELLS])


def error_of(outputs: Floats) -> float:
    reference = solve("DOP853", 1e-11, CHECKED_MS)
    return float(np.sqrt(np.mean((outputs[:, :CHECKED_MS] - reference) ** 2)))


def time_scipy(method: str, rtol: float, duration_ms: int) -> float:
    start = time.process_time()
    solve(method, rtol, duration_ms)
    return time.process_time() - start


def scipy_results(duration_ms: int, rounds: int) -> Iterator[Result]:
    accurate = []
    for method in ("RK23", "RK45", "DOP853", "LSODA"):
        for rtol in (m * 10.0**-e for e in range(1, 8) for m in (7, 5, 3, 2, 1.5, 1)):
            with np.errstate(all="ignore"):
                error = error_of(solve(method, rtol, CHECKED_MS))
            if error <= TOLERANCE:
                accurate.append((time_scipy(method, rtol, 2000), method, rtol, error))
                break
    _, method, rtol, error = min(accurate)
    cost = min(time_scipy(method, rtol, duration_ms) for _ in range(rounds))
    yield f"{method}, tolerance {rtol:.2g}", error, cost


def simulate(b2: Any, method: str, step_ms: float, pooled: bool, duration_ms: int) -> Any:
    """One Brian2 neuron is a whole KII, so that the links within it are integrated to full order."""
    b2.defaultclock.dt = step_ms * b2.ms
    lines = ["drive : 1 (constant)", "held0 : 1", "held3 : 1"]
    for k, row in enumerate(WITHIN):
        u = " + ".join(f"({w}) * q{j}" for j, w in enumerate(row) if w)
        u += {0: " + drive + held0", 3: " + held3"}.get(k, "")
        lines += [
            f"dx{k}/dt = v{k} / ms : 1",
            f"dv{k}/dt = ({A * B} * ({u} - x{k}) - {A + B} * v{k}) / ms : 1",
            f"q{k} = clip({Q} - {Q} * exp((1 - exp(x{k})) * {1 / Q}), -1, {Q}) : 1",
        ]
    kind = " (linked)" if pooled else ""
    lines += [f"out{k} : 1\nlast{k} : 1\nsum{k} : 1{kind}" for k in (0, 3)]
    cells = b2.NeuronGroup(CELLS, "\n".join(lines), method=method, order=4)
    cells.drive = INPUTS
    cells.run_regularly("out0 = q0; out3 = q3", when="start")
    if pooled:
        pool = b2.NeuronGroup(1, "sum0 : 1\nsum3 : 1", order=2)
        links = b2.Synapses(cells, pool, "sum0_post = out0_pre : 1 (summed)\n"
                            "sum3_post = out3_pre : 1 (summed)")  # fmt: skip
        links.connect()
        cells.sum0, cells.sum3 = b2.linked_var(pool, "sum0"), b2.linked_var(pool, "sum3")
        sums = {0: f"{LATERAL_E} * (sum0 - out0)", 3: f"{LATERAL_I} * (sum3 - out3)"}
        parts = [pool, links]
    else:
        summed = (
            f"w{k} : 1 (constant)\nsum{k}_post = w{k} * out{k}_pre : 1 (summed)" for k in (0, 3)
        )
        links = b2.Synapses(cells, cells, "\n".join(summed))
        # Successive links go to different cells, so that no addition waits for the last.
        sources, targets = np.nonzero(1 - np.eye(CELLS))
        links.connect(i=sources, j=targets)
        links.w0, links.w3 = LATERAL_E, LATERAL_I
        sums, parts = {0: "sum0", 3: "sum3"}, [links]
    for updater in links.summed_updaters.values():
        updater.when = "before_groups"
    hold = (f"held{k} = 1.5 * {s} - 0.5 * last{k}; last{k} = {s}" for k, s in sums.items())
    cells.run_regularly("; ".join(hold), when="groups", order=3)
    monitor = b2.StateMonitor(cells, "x0", record=True, dt=b2.ms)
    b2.Network(cells, monitor, *parts).run(duration_ms * b2.ms, namespace={})
    return monitor


def brian2_results(pooled: bool, duration_ms: int, rounds: int) -> Iterator[Result]:
    b2 = importlib.import_module("brian2")
    b2.prefs.codegen.target = "numpy"
    b2.prefs.devices.cpp_standalone.extra_make_args_unix = ["-j1"]
    for method in ("rk4", "rk2"):
        b2.set_device("runtime")
        for step in STEPS_MS:
            if error_of(simulate(b2, method, step, pooled, CHECKED_MS).x0[:]) <= TOLERANCE:
                break
        else:
            continue
        b2.set_device("cpp_standalone", build_on_run=False)
        b2.device.reinit()
        b2.device.activate(build_on_run=False)
        monitor = simulate(b2, method, step, pooled, duration_ms)
        with tempfile.TemporaryDirectory() as scratch:
            b2.device.build(directory=scratch, run=False, with_output=False)
            times = []
            for _ in range(rounds):
                b2.device.run(directory=scratch, with_output=False)
                times.append(b2.device._last_run_time)  # its own CPU timer around the step loop
            yield f"{method}, {step:.3g} ms", error_of(monitor.x0[:]), min(times)


def main() -> None:
    peer, duration_ms, rounds = sys.argv[1], 1000 * int(sys.argv[2]), int(sys.argv[3])
    if peer == "scipy":
        results = scipy_results(duration_ms, rounds)
    else:
        results = brian2_results(peer == "brian2-pooled", duration_ms, rounds)
    print(json.dumps(min((r for r in results if r[1] <= TOLERANCE), key=lambda r: r[2])))


if __name__ == "__main__":
    main()
