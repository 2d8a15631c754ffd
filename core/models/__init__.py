"""Models: from rows to terms, and from terms to weights."""
