"""Type aliases, errors, input validation, formatting and source hashes."""
