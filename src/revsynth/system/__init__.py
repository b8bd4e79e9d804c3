"""Files, processes and git."""
