"""What the scorers know about a pair of mentions or of articles. Every feature has a name."""
