"""The alternating direction method of multipliers, with Anderson acceleration.

It is quick on a well-conditioned problem, and keeps its state from one weight to the next.
"""

from __future__ import annotations

import numpy as np

from impl._checks import Array
from impl.solvers._conic import Answer, Conic
from impl.solvers._problem import mean_square

_TRIAL, _MAX_ITERATIONS = 500, 20_000
_MEMORY = 10
_ROUND = 10
_RELAXATION = 1.6
# The fewest iterations came with a primal part about this many times the dual one.
_BALANCE = 5


class Admm:
    def __init__(self, problem: Conic) -> None:
        self.problem = problem
        self.moments = problem.pull(problem.y)
        self.w = np.zeros(problem.width)
        self.z, self.u = np.zeros((2, problem.A.shape[0]))
        self._set_rate(float(mean_square(problem.sizes[: problem.p])) or 1.0)

    def _set_rate(self, rate: float) -> None:
        # The shift ties w to its last value, which settles directions that nothing else does.
        self.rate, self.shift = rate, 1e-9 * rate * (self.problem.uses > 0)
        self.solve = self.problem.solver(rate * self.problem.AtA, self.shift)

    def run(self, lam: float, target: float, *, is_trial: bool) -> Answer:
        """A trial ends early, and at once if its gap stalls."""
        iterations, earlier = _TRIAL if is_trial else _MAX_ITERATIONS, np.inf
        problem, history = self.problem, _Anderson(len(self.z))
        state, trigger = self.z + self.u / self.rate, 3 * target
        for step in range(1, iterations + 1):
            z = problem.prox(state, lam / self.rate)
            scaled = state - z
            pull = self.moments + problem.At @ (self.rate * (z - scaled)) + self.shift * self.w
            self.w = self.solve(pull)
            move = problem.A @ self.w - z
            size = float(move.dot(move))
            error = self.rate * (size * (float(z.dot(z)) + size)) ** 0.5
            is_review = not step % (10 * _ROUND) or step == iterations
            if error <= trigger or is_review:
                u = self.rate * (scaled + move)
                lower = problem.lower_bound(self.w, u, lam, self.solve, lambda v: self.rate * v)
                answer = problem.answer(self.w if problem.form else z, lam, lower)
                is_last = step == iterations
                if is_trial and is_review:
                    is_last, earlier = is_last or not answer.gap < earlier / 2, answer.gap
                if problem.form and (answer.gap <= target or is_last):
                    answer = problem.answer(problem.snapped(self.w, z, z == 0), lam, lower)
                if answer.gap <= target or is_last:
                    break
                trigger = error * min(0.5, target / answer.gap)
            if not step % _ROUND and (factor := self._imbalance(z, scaled, move, step)):
                self._set_rate(self.rate * factor)
                scaled = scaled / factor
                state, history = z + scaled, _Anderson(len(z))
            else:
                state = history.next(state, move, size)
        self.z, self.u = z, self.rate * scaled
        return answer

    def _imbalance(self, z: Array, scaled: Array, move: Array, step: int) -> float:
        """The factor on the rate that balances the two parts of the state, or 0 to leave it."""
        if (step // _ROUND).bit_count() > 1:
            return 0
        primal, dual = max(z @ z, move @ move), scaled @ scaled
        factor = (
            float(np.clip(_BALANCE * (dual / primal) ** 0.5, 1e-2, 1e2)) if primal and dual else 1
        )
        return 0 if 1 / 3 < factor < 3 else factor


class _Anderson:
    """Extrapolates the iteration state ↦ state + move, and steps back if that made it worse."""

    def __init__(self, size: int) -> None:
        from scipy.linalg.lapack import dposv

        self.moves, self.images = np.zeros((2, _MEMORY, size))
        self.damping = 1e-8 * np.eye(_MEMORY)
        self.count, self.dposv = 0, dposv
        self.last: tuple[Array, Array, float] | None = None

    def next(self, state: Array, move: Array, size: float) -> Array:
        """`size` is the squared length of the move."""
        image = state + _RELAXATION * move
        last, self.last = self.last, (move, image, size)
        if last is None:
            return image
        moves, images = self.moves, self.images
        if self.count and not size <= 2 * last[2]:
            moves[:], self.count, self.last = 0, 0, None
            return last[1]
        row, self.count = self.count % _MEMORY, self.count + 1
        moves[row], images[row] = move - last[0], image - last[1]
        _, weights, failed = self.dposv(moves.dot(moves.T) + size * self.damping, moves.dot(move))
        return image if failed else image - weights.dot(images)
