"""Training the linker's two boosted-tree scorers: of article pairs, and of mention pairs."""
