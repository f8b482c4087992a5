"""A package with one core."""
