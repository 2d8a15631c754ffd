"""Charts: each answers one question about an experiment, and says how to read it."""
