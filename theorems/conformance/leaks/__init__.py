"""Signs of leakage in a table: copies, columns that give the target away, groups and time."""
