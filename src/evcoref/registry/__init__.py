"""Bundle versions, and which of them is live, in a folder or on S3."""
