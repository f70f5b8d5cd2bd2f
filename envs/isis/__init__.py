"""Isis Space as observations and menus of choices."""

TITLE = "Isis"  # in the Gymnasium id
