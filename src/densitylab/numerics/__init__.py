"""Compiled numerical routines that several estimators share."""
