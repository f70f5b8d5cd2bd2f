"""Isis Space as observations and menus of choices."""
