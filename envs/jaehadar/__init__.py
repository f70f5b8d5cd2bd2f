"""The Jae'Hadar System Conflict as observations and actions."""
