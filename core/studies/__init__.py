"""Studies: questions that take more than one fit to answer."""
