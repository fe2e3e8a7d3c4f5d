"""Checks the files that tensors_test.go wrote in a folder, and writes others for it to read."""

import sys
from pathlib import Path
from typing import Any

import numpy as np

folder, library = Path(sys.argv[1]), sys.argv[2]
CUBE = np.arange(24).reshape(2, 3, 4)
TYPES = ["f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"]


def check(found: Any) -> None:
    assert sorted(found) == ["empty", "layers/0.wéight", "scalar", "vector"], list(
        found
    )
    for name, want in {
        "layers/0.wéight": [[1, -2, 0.5], [0, 3e38, 1e-45]],
        "vector": [7],
        "scalar": -4,
        "empty": np.zeros((0, 3)),
    }.items():
        np.testing.assert_array_equal(
            found[name], np.array(want, np.float32), strict=True
        )


def cube(code: str) -> Any:
    return (CUBE if "u" in code else CUBE - 12).astype(code)


arrays = {code: cube(code) for code in TYPES}
halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
halves = halves[np.isfinite(halves)]
arrays |= {"scalar": np.array(2.5), "mask": np.array([True, False])}
arrays |= {"halves": halves, "widened": halves.astype(np.float32)}

if library == "numpy":
    check(np.load(folder / "ours.npz"))
    arrays |= {code + " big": cube(">" + code) for code in TYPES}
    arrays |= {code + " fortran": np.asfortranarray(cube(code)) for code in TYPES}
    np.savez(folder / "theirs.npz", **arrays)
    np.savez_compressed(folder / "theirs-deflated.npz", **arrays)
    np.savez(folder / "objects.npz", state=np.array({"w": 1}))
else:
    from safetensors.numpy import load_file, save_file  # type: ignore

    check(load_file(folder / "ours.safetensors"))
    save_file(arrays, folder / "theirs.safetensors", metadata={"format": "np"})
