"""Learning theory"""

ORDER = 6
