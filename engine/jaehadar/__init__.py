"""The Jae'Hadar System Conflict. `turn.py` plays a turn; each step is in a file named for it."""
