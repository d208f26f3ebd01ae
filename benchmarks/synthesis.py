"""The exact solver against the paper's Z3 encoding, on bars of real tunes.

python benchmarks/synthesis.py
"""

import json
import time
from pathlib import Path
from statistics import median

import numpy as np

import rondel

CASES = Path(__file__).parents[1] / "tests" / "cases" / "synthesis.jsonl"
CAP = 30.0


def timed(distances: np.ndarray, solver: str) -> tuple[float, rondel.Solution]:
    start = time.perf_counter()
    solution = rondel.synthesize(distances, (1, 5, 1), (3, 6), solver=solver, timeout=CAP)
    return min(time.perf_counter() - start, CAP), solution


def main() -> None:
    rows = [json.loads(row) for row in CASES.read_text().splitlines()]
    tunes = [1 / np.maximum(row["counts"], 0.5) for row in rows if len(row["counts"]) == 16]
    for solver in ("exact", "z3"):  # imports and compilation
        timed(tunes[0][:5, :5], solver)
    print("| Parts | Tunes | Z3, median | Z3 proofs | Exact, median | Ratio, median | Ratio, least |")
    for size, count in ((10, 7), (16, 2)):
        results = []
        for distances in (tune[:size, :size] for tune in tunes[:count]):
            slow, theirs = timed(distances, "z3")
            fast, ours = min((timed(distances, "exact") for _ in range(5)), key=lambda result: result[0])
            assert ours.cost <= theirs.cost + 1e-9
            results.append((slow, theirs.optimal, fast, slow / fast))
        slows, proofs, fasts, ratios = zip(*results)
        print(
            f"| {size} | {count} | {median(slows):.1f} s | {sum(proofs)} | {median(fasts) * 1000:.2f} ms "
            f"| {median(ratios):,.0f} | {min(ratios):,.0f} |"
        )
    print(f"Slowest of {len(tunes)} tunes at 16 parts: {max(timed(tune, 'exact')[0] for tune in tunes) * 1000:.0f} ms")
    for solver in ("local", "greedy"):
        found = sum(timed(tune, solver)[1].cost < timed(tune, "exact")[1].cost + 1e-9 for tune in tunes)
        print(f"{solver} finds the optimum of {found} of them")
    noise = np.random.default_rng(0).random((500, 500))
    print(f"500 parts, local search: {timed(noise + noise.T, 'auto')[0]:.1f} s")


if __name__ == "__main__":
    main()
