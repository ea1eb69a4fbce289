"""The shared vocabulary of statistical learning. docs/theory.md is its reference."""
