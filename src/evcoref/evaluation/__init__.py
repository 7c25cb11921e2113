"""Choosing thresholds on dev, and scoring a model beside the baseline."""
