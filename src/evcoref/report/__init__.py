"""Pages for people: resolved articles, the evaluation report and the model card."""
