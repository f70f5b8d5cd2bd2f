"""Games as text, pictures and an offline viewer, drawn from the adjudication format's JSON alone."""
