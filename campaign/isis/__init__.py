"""Isis Space for a game master."""
