"""A game master's game: storage, written orders and reports."""
