"""Checks that the published results follow from the current code; ``make verify`` runs it."""
