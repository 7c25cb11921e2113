"""Checks that stop the pipeline before it trains on a faulty corpus."""
