"""The encoder, which reads a document once and gives its triggers, arguments and vectors."""
