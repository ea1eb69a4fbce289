"""Ensembles, shift and prediction sets"""

ORDER = 10
