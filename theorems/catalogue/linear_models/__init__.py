"""Linear models and kernels"""

ORDER = 7
