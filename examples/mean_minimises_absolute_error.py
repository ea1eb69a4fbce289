"""A false claim: the median does this, not the mean. The refuter finds out from the statement alone."""

import theorems as th
from theorems import E

claim = th.Claim("mean-minimises-absolute-error", "No guess has less absolute error than the mean")
Y, c = th.Real("Y"), th.Real("c", fixed=True)
claim.conclude(E(abs(Y - E(Y))) <= E(abs(Y - c)))
