"""Worlds from a statement alone. It only proposes: the exact evaluator judges what it finds."""
