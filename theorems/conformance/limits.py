"""How large and how small a table may be."""

from theorems.support.errors import UsageError

MIN_ROWS = 15
MAX_ROWS = 2_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 60_000_000
MAX_BYTES = 1_500_000_000
#: Unpacked. A workbook is read some fifty times more slowly than text.
MAX_WORKBOOK_BYTES = 400_000_000
#: The built-in nearest neighbours take time that grows with the square of this.
MAX_KNN_ROWS = 100_000
MAX_CLASSES = 100


def check_size(rows: int, columns: int) -> None:
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise UsageError(
                f"The table has more than {limit:,} {what}, which is the limit. Audit a random sample of it."
            )
