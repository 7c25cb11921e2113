"""Judges: cross-encoders that score one pair of mentions at a time.

Each judge has a folder, with its input in input.py and its model, labels and loss in model.py.
registry.py names them. The other modules here serve every judge.
"""
