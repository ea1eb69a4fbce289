"""Tools from probability"""

ORDER = 0
