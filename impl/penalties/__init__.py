"""Penalties, with their values, proximal maps and conjugates. See docs/penalties.md."""

from impl.penalties._base import Penalty
from impl.penalties._combined import InfConvolution, WeightedSum
from impl.penalties._own import Separable
from impl.penalties._separable import L0, L1, SCAD, Bridge, ElasticNet, Ridge
from impl.penalties._structured import Fused, Group, TraceNorm

__all__ = [
    "L0",
    "L1",
    "SCAD",
    "Bridge",
    "ElasticNet",
    "Fused",
    "Group",
    "InfConvolution",
    "Penalty",
    "Ridge",
    "Separable",
    "TraceNorm",
    "WeightedSum",
]
