"""The whole catalogue as tests: `pytest --pyargs theorems`."""

from theorems.testing import as_tests

test_claim = as_tests()
