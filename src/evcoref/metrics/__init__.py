"""Coreference and trigger scores, as pure functions."""
