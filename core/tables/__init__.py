"""Tables: reading files, the roles of columns, and splits."""
