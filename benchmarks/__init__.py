"""`python -m benchmarks`. A section is a module with `TABLES`, named in `__main__.py`."""
