"""The Jae'Hadar System Conflict as observations and actions."""

TITLE = "JaeHadar"  # in the Gymnasium id
