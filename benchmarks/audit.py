"""The time and memory of `theorems audit --model ridge` on tables of 50 columns, against reading them.

python benchmarks/audit.py [ROWS ...] [--earlier CHECKOUT]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import impl

ROOT = Path(__file__).parents[1]
AUDIT = ("-m", "theorems", "audit", "t.csv", "--target", "y", "--model", "ridge")


def measured(*arguments: str, folder: str, checkout: Path = ROOT) -> tuple[float, float]:
    """CPU seconds and peak megabytes of a Python process."""
    process = subprocess.Popen(
        [sys.executable, *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(checkout.resolve())},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments} failed.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def write_table(path: Path, rows: int) -> None:
    law, rng = impl.GaussianLinear(np.ones(49)), np.random.default_rng(0)
    with path.open("w") as file:
        print(*(f"x{k}" for k in range(49)), "y", sep=",", file=file)
        for _ in range(rows // 10_000):
            np.savetxt(file, np.column_stack(law.sample(rng, 10_000)), fmt="%.5f", delimiter=",")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", nargs="*", type=int, default=[100_000, 1_000_000])
    parser.add_argument("--earlier", type=Path)
    options = parser.parse_args()
    print("| Rows | CPU time | Peak memory | Over `pandas.read_csv` | Over the earlier checkout |")
    print("|---|---|---|---|---|")
    for rows in options.rows:
        with tempfile.TemporaryDirectory() as folder:
            write_table(Path(folder, "t.csv"), rows)
            seconds, memory = measured(*AUDIT, folder=folder)
            reading, _ = measured("-c", "import pandas; pandas.read_csv('t.csv')", folder=folder)
            then = options.earlier and measured(*AUDIT, folder=folder, checkout=options.earlier)[0]
        ratios = f"{seconds / reading:.0f}× | " + (f"{seconds / then:.1f}×" if then else "")
        print(f"| {rows:,} | {seconds:.0f} s | {memory:,.0f} MB | {ratios} |", flush=True)
