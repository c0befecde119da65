"""The types that all estimators share, `Density` and `Sample`, and the registry of methods."""
