"""The data that goes in and comes out: documents, mentions and events."""
