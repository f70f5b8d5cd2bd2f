"""The Jae'Hadar script and network."""
