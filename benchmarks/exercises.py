"""How many different sheets 100 seeds give, on each headline theorem."""

from collections import Counter

from theorems import catalogue
from theorems.claims.builder import frozen
from theorems.running.exercises import exercises_for
from theorems.support.workers import spread


def sheets(id: str) -> str:
    found = [exercises_for(frozen(catalogue.get(id)), seed) for seed in range(100)]
    different = len({tuple((e.setting, *e.steps) for e in sheet) for sheet in found})
    sorts = Counter(exercise.sort for sheet in found for exercise in sheet)
    return f"| `{id}` | {different} | {sorts['compute']} | {sorts['diagnose']} | {sorts['spot']} |"


if __name__ == "__main__":
    print(
        "| Theorem | Different sheets | Compute | Diagnose | Spot the slip |\n|---|---|---|---|---|"
    )
    print(*spread(sheets, [(id,) for id in catalogue.HEADLINES], 2, None), sep="\n")
