"""Optimisation"""

ORDER = 8
