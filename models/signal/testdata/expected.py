"""Print the SciPy values that the tests compare with: python expected.py > expected.json."""

import json

import numpy as np
from numpy.typing import NDArray
from scipy import signal  # type: ignore

Values = NDArray[np.float64]


def noise(count: int) -> Values:
    """Return the first channel of the tests' noise."""
    state, values = 1, []
    for _ in range(count):
        state = state * 48271 % 2147483647
        values.append(state % 2001 / 16 - 62.5)
    return np.array(values)


def spots(values: Values) -> list[float]:
    """Keep both ends and 20 values between them."""
    last = len(values) - 1
    places = [0, 1, 2, last - 2, last - 1, *(last * i // 20 for i in range(1, 21))]
    return [float(f"{values[place]:.9g}") for place in places]


def resampled(values: Values, up: int, down: int) -> Values:
    """Resample, and divide by the gain that each phase has for a constant."""
    ones = np.ones(len(values))
    gain = signal.resample_poly(ones, up, down, padtype="antireflect")
    result: Values = (
        signal.resample_poly(values, up, down, padtype="antireflect") / gain
    )
    return result


def main() -> None:
    """Print one case on each line."""
    cases = {}
    filters = {
        "1-4": signal.butter(4, [1, 4], "bandpass", fs=100, output="sos"),
        "13-30": signal.butter(4, [13, 30], "bandpass", fs=100, output="sos"),
        "0.1-45": signal.butter(4, [0.1, 45], "bandpass", fs=100, output="sos"),
        "high": signal.butter(4, 0.5, "highpass", fs=100, output="sos"),
        "low": signal.butter(4, 20, "lowpass", fs=100, output="sos"),
        "notch": signal.tf2sos(*signal.iirnotch(50, 30, fs=256)),
    }
    for name, sections in filters.items():
        for count in (7, 300, 50000):
            padding = count - 1 if count == 7 else None
            filtered = signal.sosfiltfilt(sections, noise(count), padlen=padding)
            cases[f"{name} {count}"] = spots(filtered)
    ratios = {
        95: (20, 19),
        256: (25, 64),
        487.5: (8, 39),
        499.98: (5000, 24999),
        500: (1, 5),
    }
    for rate, (up, down) in ratios.items():
        for count in (13, 9001):
            cases[f"{rate} Hz {count}"] = spots(resampled(noise(count), up, down))
        plain = signal.resample_poly(noise(9001), up, down, padtype="antireflect")
        cases[f"{rate} Hz plain"] = spots(plain)
    for segment in (200, 75):
        cases[f"welch {segment}"] = spots(
            signal.welch(noise(430), 100, nperseg=segment)[1]
        )
    lines = (
        f"{json.dumps(name)}: {json.dumps(values)}" for name, values in cases.items()
    )
    print("{\n" + ",\n".join(lines) + "\n}")


main()
