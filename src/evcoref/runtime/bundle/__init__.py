"""A model folder: what it holds, and how it is checked."""
