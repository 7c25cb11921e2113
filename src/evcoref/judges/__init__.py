"""Cross-encoders that score one pair of mentions at a time. Each judge has a folder."""
