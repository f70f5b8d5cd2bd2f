"""The Jae'Hadar System Conflict as text, as a picture, and in words."""
