"""Plain text processing: sentences, tokens, lemmas, language and article structure."""
