from dataclasses import replace
from typing import Any

import numpy as np

import impl
from theorems.catalogue._shared.designs import TWO_SIGNS
from theorems.catalogue.generalization.optimism import every_noise, regression
from theorems.evidence.recording import shown
from theorems.evidence.world import World

ASKED = {
    "b": "the squared bias b",
    "train": "the expected training error",
    "test": "the expected test error",
}


def sound(rng: np.random.Generator) -> tuple[str, World]:
    x, mean, size = rng.integers(1, 4, 2), rng.integers(-3, 6, 2), rng.integers(1, 4)
    text = f"""Least squares fits a line through the origin at the inputs x = {shown(x)}. The mean
        responses are {shown(mean)}. Each noise is ±{size} with equal probability, independently.
        The test uses fresh noise at the same inputs."""
    return text, every_noise(x[:, None], mean, impl.Finite([-size, size]))


def broken(rng: np.random.Generator) -> tuple[str, World]:
    x, s, k = rng.integers(1, 4, 2), int(rng.integers(1, 4)), int(rng.integers(2, 4))
    times = f"{s}·" * (s > 1)
    story = {
        "fit": f"Least squares fits a line through the origin at x = {shown(x)}.",
        "noise": f"The training noises are {times}(a, b).",
        "test": "The test is at the same inputs, with c and d in place of a and b.",
    }
    noise = replace(TWO_SIGNS.map(lambda e: s * e), variance=s * s)
    twists: list[tuple[str, str, dict[str, Any]]] = [
        (
            "noise",
            f"The training noises are {times}(a, a).",
            {"noise": noise.map(lambda e: e[:, [0, 0]])},
        ),
        (
            "noise",
            f"The training noises are {times}(a, {k}b).",
            {"noise": noise.map(lambda e: e * [1, k])},
        ),
        (
            "noise",
            f"The training noises are {times}(a + {k}, b).",
            {"noise": noise.map(lambda e: e + np.array([s * k, 0]))},
        ),
        ("test", "The test is at the same inputs, with the same a and b.", {"eps_new": noise.old}),
        (
            "test",
            f"The test is at the same inputs, with the noises {k * s}·(c, d).",
            {"eps_new": k * noise.new},
        ),
        (
            "test",
            f"The test is at {shown(k * x)}, with c and d in place of a and b.",
            {"Phi_new": k * x[:, None]},
        ),
        (
            "fit",
            f"Least squares fits the two features x = {shown(x)} and {k}x.",
            {"design": np.outer(x, [1, k])},
        ),
        (
            "fit",
            f"A slope at x = {shown(x)} minimises the mean squared error plus {k} times its square.",
            {"beta_hat": impl.ridge(x[:, None], noise.old, k)},
        ),
    ]
    part, sentence, change = twists[rng.integers(len(twists))]
    text = f"""Let a, b, c and d be independent, each ±1 with equal probability. Two responses have
        mean 0, and we take σ² = {s * s}. {" ".join((story | {part: sentence}).values())}"""
    return text, regression(**{"design": x[:, None], "noise": noise} | change)
