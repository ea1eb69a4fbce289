import numpy as np

import impl
from theorems.catalogue.generalization.bias_variance import shrunken_mean
from theorems.evidence.world import World

ASKED = {
    "v": "the noise",
    "bias2": "the squared bias",
    "variance": "the variance",
    "error": "the expected error",
}


def _response(rng: np.random.Generator) -> tuple[str, impl.Finite]:
    low, gap, odds = rng.integers(0, 6), rng.integers(1, 7), rng.integers(2, 5)
    text = f"A response Y is {low + gap} with probability 1/{odds}, and {low} otherwise."
    return text, impl.Finite([low, low + gap], [1 - 1 / odds, 1 / odds])


def sound(rng: np.random.Generator) -> tuple[str, World]:
    (text, law), n, extra = _response(rng), int(rng.integers(2, 4)), rng.integers(1, 4)
    text += f""" The prediction is the sum of {n} earlier, independent responses, divided by
        {n + extra}. The loss is squared."""
    return text, shrunken_mean(law, n, extra / n)


def broken(rng: np.random.Generator) -> tuple[str, World]:
    (text, law), leaks, divisor = _response(rng), rng.random() < 1 / 2, rng.integers(2, 5)
    probability, first, second, fresh = impl.outcomes(law, law, law)
    loss = impl.squared_loss if leaks else impl.absolute_loss
    text += f""" Y₁, Y₂ and Y₃ are independent responses. We predict Y{"₂" if leaks else "₃"} by
        (Y₁ + Y₂)/{divisor}, and pay the {"square" if leaks else "size"} of the difference."""
    return text, World(
        probability, Y=second if leaks else fresh, f_hat=(first + second) / divisor, loss=loss
    )
