"""Write made-up inputs of any size. The suffix of a path chooses its format."""

from __future__ import annotations

import importlib
import struct
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ELECTRODES = [
    "Fp1",
    "Fp2",
    "F7",
    "F3",
    "Fz",
    "F4",
    "F8",
    "T7",
    "C3",
    "Cz",
    "C4",
    "T8",
    "P7",
    "P3",
    "Pz",
    "P4",
    "P8",
    "O1",
    "O2",
]
MICROVOLTS_PER_COUNT = 0.1


def noise(channels: int, seconds: int, rate: int, seed: int) -> NDArray[np.int16]:
    """Return counts with a falling spectrum, by channel. They repeat every ten minutes."""
    period = min(seconds, 600) * rate
    spectrum = np.fft.rfft(np.random.default_rng(seed).normal(size=(channels, period)))
    wave = np.fft.irfft(spectrum / np.sqrt(period / rate / 2 + np.arange(spectrum.shape[1])))
    return np.asarray(200 * wave / wave.std(), dtype="<i2")


def write_edf(path: Path, counts: NDArray[np.int16], names: list[str], rate: int, s: int) -> None:
    bdf, n = path.suffix == ".bdf", len(names)
    general = ["\xffBIOSEMI" if bdf else 0, "X", "X", "01.01.00", "00.00.00", 256 * (n + 1)]
    general += ["24BIT" if bdf else "", s, 1, n]
    header = "".join(f"{v:<{w}}" for v, w in zip(general, [8, 80, 80, 8, 8, 8, 44, 8, 8, 4]))
    header += "".join(f"{name:<16}" for name in names)
    each = ["", "uV", -3276.8, 3276.7, -32768, 32767, "", rate, ""]
    header += "".join(f"{v:<{w}}" * n for v, w in zip(each, [80, 8, 8, 8, 8, 8, 80, 8, 32]))
    samples = np.ascontiguousarray(counts.reshape(n, -1, rate).swapaxes(0, 1), dtype="<i4")
    records = samples[..., None].view("u1")[..., : 3 if bdf else 2]
    with path.open("wb") as file:
        file.write(header.encode("latin-1"))
        for first in range(0, s, len(records)):
            file.write(records[: s - first].tobytes())


def write_brainvision(path: Path, counts: NDArray[np.int16], names: list[str], rate: int) -> None:
    lines = ["Brain Vision Data Exchange Header File Version 1.0", "[Common Infos]"]
    lines += ["Codepage=UTF-8", f"DataFile={path.stem}.eeg", f"MarkerFile={path.stem}.vmrk"]
    lines += ["DataFormat=BINARY", "DataOrientation=MULTIPLEXED", f"NumberOfChannels={len(names)}"]
    lines += [f"SamplingInterval={1e6 / rate:g}", "[Binary Infos]", "BinaryFormat=INT_16"]
    lines += ["[Channel Infos]"]
    lines += [f"Ch{i + 1}={name},,{MICROVOLTS_PER_COUNT},µV" for i, name in enumerate(names)]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    markers = "Brain Vision Data Exchange Marker File, Version 1.0\n[Marker Infos]\n"
    path.with_suffix(".vmrk").write_text(markers)
    path.with_suffix(".eeg").write_bytes(counts.T.tobytes())


def write_eeglab(path: Path, counts: NDArray[np.int16], names: list[str], rate: int) -> None:
    fields = {"nbchan": len(names), "pnts": counts.shape[1], "trials": 1, "srate": rate, "xmin": 0}
    dataset = {name: float(value) for name, value in fields.items()} | {
        "data": f"{path.stem}.fdt",
        "chanlocs": np.array([(name,) for name in names], dtype=[("labels", object)]),
        "event": np.empty(0),
    }
    importlib.import_module("scipy.io").savemat(path, {"EEG": dataset}, appendmat=False)
    path.with_suffix(".fdt").write_bytes((counts.T * MICROVOLTS_PER_COUNT).astype("<f4").tobytes())


def write_image(path: Path, volumes: int, seed: int) -> None:
    """Write a noisy ellipsoid on an empty background, as int16."""
    nibabel = importlib.import_module("nibabel")
    x, y, z = np.meshgrid(*(np.linspace(-1, 1, n) for n in (96, 96, 60)), indexing="ij")
    jitter = np.random.default_rng(seed).integers(-60, 60, (*x.shape, volumes), dtype=np.int16)
    voxels = (jitter + 1000) * (x**2 + y**2 + z**2 < 0.8)[..., None]
    nibabel.save(nibabel.Nifti1Image(voxels, np.diag([2.0, 2, 2, 1])), path)


def write_recording(path: Path, length: int, seed: int) -> None:
    """Write so many volumes of fMRI, or seconds of 64-channel EEG at 500 Hz."""
    if ".nii" in path.suffixes:
        return write_image(path, length, seed)
    rate, names = 500, [f"E{i}" for i in range(64)]
    counts = noise(len(names), length, rate, seed)
    if path.suffix in (".edf", ".bdf"):
        return write_edf(path, counts, names, rate, length)
    counts = np.tile(counts, -(-length // 600))[:, : length * rate]
    if path.suffix == ".csv":
        header = f"# Sample Rate = {rate} Hz\n" + ",".join(names)
        np.savetxt(path, counts.T * MICROVOLTS_PER_COUNT, "%.1f", ",", header=header, comments="")
    else:
        {".vhdr": write_brainvision, ".set": write_eeglab}[path.suffix](path, counts, names, rate)


def write_cohort(manifest: Path, people: int, seed: int) -> None:
    """Write 40 s of 19-channel EEG for each person, beside the manifest."""
    lines = ["path,subject,group"]
    for person in range(people):
        path = manifest.with_name(f"{manifest.stem}-{person}.edf")
        write_edf(path, noise(len(ELECTRODES), 40, 250, seed + person), ELECTRODES, 250, 40)
        lines.append(f"{path.name},s{person},{'ab'[person % 2]}")
    manifest.write_text("\n".join(lines) + "\n")


def write_table(path: Path, rows: int, seed: int, features: int = 30) -> None:
    """Write features and a label that depends on two of them."""
    values = np.random.default_rng(seed).normal(size=(rows, 1 + features))
    values[:, 0] = values[:, :3].sum(axis=1) > 0
    header = "label," + ",".join(f"x{i}" for i in range(features))
    np.savetxt(path, values, ["%d"] + ["%.4f"] * features, ",", header=header, comments="")


def write_patterns(path: Path, count: int, seed: int) -> None:
    """Write random patterns of 784 bits, in ten classes."""
    values = np.random.default_rng(seed).integers(0, [10] + [2] * 784, (count, 785))
    header = "label," + ",".join(f"p{i}" for i in range(784))
    np.savetxt(path, values, "%d", ",", header=header, comments="")


def write_pictures(folder: Path, count: int, seed: int) -> None:
    """Write grey PNG files of 256 by 256 pixels, in squares of 8."""
    folder.mkdir()
    draw = np.random.default_rng(seed)
    for picture in range(count):
        rows = np.kron(draw.integers(0, 200, (32, 32)), np.ones((8, 8), dtype=int))
        rows = np.pad(rows + draw.integers(0, 8, rows.shape), [(0, 0), (1, 0)]).astype("u1")
        chunks = [b"IHDR" + struct.pack(">IIBBBBB", 256, 256, 8, 0, 0, 0, 0)]
        chunks += [b"IDAT" + zlib.compress(rows.tobytes()), b"IEND"]
        body = [
            struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks
        ]
        (folder / f"{picture}.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(body))


def write_weights(path: Path, hidden: int, seed: int) -> None:
    """Write a network for the built-in letters, with two hidden layers."""
    draw, arrays = np.random.default_rng(seed), {}
    for layer, shape in enumerate([(hidden, 36), (200, hidden), (5, 200)]):
        arrays[f"{layer}.weight"] = draw.normal(size=shape).astype("f4") / shape[1] ** 0.5
        arrays[f"{layer}.bias"] = np.zeros(shape[0], "f4")
    np.savez(path, allow_pickle=False, **arrays)


def write_visits(path: Path, subjects: int, seed: int) -> None:
    """Write errors that grow at each subject's own pace."""
    paces = np.random.default_rng(seed).uniform(0.001, 0.003, subjects)
    lines = [f"s{s},{t},{0.005 + p * t:.4f}" for s, p in enumerate(paces) for t in range(0, 60, 10)]
    path.write_text("subject,step,error\n" + "\n".join(lines) + "\n")
