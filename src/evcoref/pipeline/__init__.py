"""The training pipeline: a module for each stage, and the table in stages.py that orders them."""
