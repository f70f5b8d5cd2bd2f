"""The Jae'Hadar System Conflict for a game master."""
