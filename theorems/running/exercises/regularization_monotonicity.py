import numpy as np

from theorems.catalogue.regularization.regularization_monotonicity import menu
from theorems.evidence.recording import shown
from theorems.evidence.world import World
from theorems.records.run import Math

ASKED = {"f_lam": "the predictor chosen at λ", "f_mu": "the one chosen at μ"}

_RULE = "A fit should minimise error + weight × penalty."


def _menu(rng: np.random.Generator) -> tuple[str, np.ndarray]:
    errors, penalties = (
        np.sort(rng.choice(20, 4, replace=False)),
        np.sort(rng.choice(9, 4, replace=False)),
    )
    points = rng.permutation(np.column_stack([errors, penalties[::-1]]))
    listed = ", ".join(map(shown, points))
    return f"Predictors 0, 1, 2 and 3 have the (error, penalty) pairs {listed}. {_RULE}", points


def working(world: World) -> list[Math]:
    """The objective of each predictor, at either weight."""
    values, lines = world.values, []
    for name, latex, letter in (("lam", r"\lambda", "λ"), ("mu", r"\mu", "μ")):
        listed = shown(np.add(values["R_hat"], np.multiply(values[name], values["Omega"])))
        lines.append(
            Math(rf"\hat{{R}} + {latex}\, \Omega = {listed}", f"R̂ + {letter} Ω = {listed}")
        )
    return lines


def sound(rng: np.random.Generator) -> tuple[str, World]:
    (text, points), lam = _menu(rng), int(rng.integers(1, 3))
    mu = lam + int(rng.integers(1, 4))
    return f"{text} The weights are λ = {lam} and μ = {mu}; a tie goes to the lower number.", menu(
        points, lam, mu
    )


def broken(rng: np.random.Generator) -> tuple[str, World]:
    text, points = _menu(rng)
    lam, mu, first, second = map(int, (*rng.integers(1, 5, 2), *rng.integers(4, size=2)))
    text += f" A solver returns predictor {first} at λ = {lam}, and predictor {second} at μ = {mu}."
    return text, menu(points, lam, mu, at_lam=first, at_mu=second)
