"""Benchmarks, each of which a make target runs."""
