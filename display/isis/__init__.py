"""Isis Space as text, as a picture, as a month's account and in the viewer."""
