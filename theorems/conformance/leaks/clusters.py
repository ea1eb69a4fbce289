"""Rows that belong together: in the groups that were named, or in clusters that no column names."""

from __future__ import annotations

import numpy as np
from scipy import stats

from theorems.conformance.dataset import Dataset
from theorems.evidence.numbers import Array

_QUERIES, _NEIGHBOURS = 200, 31


def groups_share_target(data: Dataset, groups: Array) -> float | None:
    """The share of the target's variance that lies between groups, if that is beyond chance."""
    truth, sizes = data.truth - data.truth.mean(axis=0), np.bincount(groups)
    between = sum(np.sum(np.bincount(groups, column) ** 2 / sizes) for column in truth.T)
    within, spare = max(np.sum(truth**2) - between, 1e-300), len(groups) - len(sizes)
    if not spare:
        return None
    ratio = (between / (len(sizes) - 1)) / (within / spare)
    share = 1 - (within / spare) / np.sum(truth.var(axis=0, ddof=1))
    return float(share) if stats.f.sf(ratio, len(sizes) - 1, spare) < 1e-5 and share > 0.1 else None


def near_twins(data: Dataset, units: Array, rng: np.random.Generator) -> list[str] | None:
    """The columns in which most rows have near-identical twins that share their target.

    None if the table is too small or too coarse to tell.
    """
    rows = np.unique(units, return_index=True)[1]
    names = [
        name
        for name in data.frame
        if data.frame[name].dtype == float
        and data.frame[name].iloc[rows[:2000]].nunique() > min(20, len(rows) / 2)
    ]
    if len(names) < 3 or len(rows) < 30:
        return None
    points = np.empty((len(rows), len(names)), dtype=np.float32)
    for k, name in enumerate(names):
        column = data.frame[name].to_numpy()[rows]
        points[:, k] = np.nan_to_num((column - np.nanmean(column)) / np.nanstd(column))
    lengths, count = np.einsum("ij,ij->i", points, points), min(_NEIGHBOURS, len(rows) // 5)
    queries, twins = rng.permutation(len(rows))[:_QUERIES], {}
    for query in queries:
        rough = lengths - 2 * (points @ points[query])
        rough[query] = np.inf
        near = np.argpartition(rough, count)[:count]
        distances = np.linalg.norm(points[near] - points[query], axis=1)
        ordered = np.sort(distances)
        if np.any(ordered[1:] > 4 * ordered[:-1]):
            twins[query] = near[np.argmin(distances)]
    truth = data.truth[rows]
    apart = np.sum((truth[list(twins)] - truth[list(twins.values())]) ** 2)
    return names * bool(
        len(twins) > 0.7 * len(queries) and apart < 0.5 * len(twins) * 2 * truth.var(axis=0).sum()
    )
