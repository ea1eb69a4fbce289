"""Unsupervised learning"""

ORDER = 9
