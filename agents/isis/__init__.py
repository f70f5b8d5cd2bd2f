"""Scripts and the network for Isis Space."""
