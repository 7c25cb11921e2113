"""One training loop, and what each model gives it: batches, a loss and a dev score."""
