"""The commands behind the figures in docs/results.md that the pipeline does not produce itself."""
