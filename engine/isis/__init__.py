"""Isis Space. `month.py` plays a month; each step is in a file named for it."""
