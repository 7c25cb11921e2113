"""Participants, places and times of events."""
