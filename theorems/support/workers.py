"""Spreads independent calls over cores or a cluster. Each call runs with one BLAS thread."""

from __future__ import annotations

import gc
import numbers
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pickle import PicklingError
from typing import Any, TypeVar

from theorems.support.errors import UsageError

T = TypeVar("T")
_CONNECT_SECONDS = 4


def one_thread() -> AbstractContextManager[Any]:
    """BLAS rounds differently with another number of threads."""
    if os.environ.get("OPENBLAS_NUM_THREADS") != "1":
        import scipy.linalg  # noqa: F401  (it has a BLAS of its own, which must be loaded to be limited)
    return _libraries(len(sys.modules)).limit(limits=1)


@lru_cache(maxsize=1)
def _libraries(modules: int) -> Any:
    """Finding them is slow, and a new one comes with a new module."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Terms and polynomials are many and form few cycles, so Python's usual pace is wasted on them."""
    usual = gc.get_threshold()
    gc.set_threshold(max(usual[0], 50_000) * bool(usual[0]), 20, 50)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def pinned(function: Callable[..., T], *arguments: Any) -> T:
    """The call as a worker makes it."""
    with one_thread(), _collecting_seldom():
        return function(*arguments)


@dataclass(frozen=True)
class Workers:
    #: None where the work is done in this process.
    count: int | None
    is_cluster: bool = False

    def map(self, function: Callable[..., T], work: Sequence[tuple[Any, ...]]) -> Iterator[T]:
        """`function(*arguments)` for each item of work, in order."""
        if self.count is None:
            yield from (pinned(function, *arguments) for arguments in work)
            return
        from joblib import Parallel

        pool = Parallel(
            -1 if self.is_cluster else self.count,
            return_as="generator",
            batch_size=1,
            pre_dispatch="all" if self.is_cluster else "2*n_jobs",
        )
        try:
            yield from pool([(pinned, (function, *arguments), {}) for arguments in work])
        except (BrokenExecutor, PicklingError) as error:
            cause = " ".join(str(error).split())
            raise UsageError(
                f"The work could not be done in other processes; try one job. {cause}"
            ) from None


@contextmanager
def hired(jobs: int, cluster: str | None) -> Iterator[Workers]:
    if not isinstance(jobs, numbers.Integral) or jobs < 1:
        raise UsageError(f"The number of jobs must be a positive integer, not {jobs!r}.")
    if jobs == 1 and cluster is None:
        yield Workers(None)
        return
    from joblib import cpu_count, effective_n_jobs, parallel_config

    if cluster is None:
        with parallel_config("loky", inner_max_num_threads=1):
            # More processes than cores would only take memory.
            yield Workers(min(jobs, max(2, cpu_count())))
    else:
        with _connected(cluster), parallel_config("dask"):
            yield Workers(effective_n_jobs(-1), is_cluster=True)


def spread(
    function: Callable[..., T], work: Sequence[tuple[Any, ...]], jobs: int, cluster: str | None
) -> Iterator[T]:
    with hired(jobs, cluster) as workers:
        yield from workers.map(function, work)


@contextmanager
def _connected(address: str) -> Iterator[None]:
    try:
        from distributed import Client
    except ImportError:
        raise UsageError(
            "A cluster needs Dask. Install this project with its 'cluster' extra."
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise UsageError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        yield
