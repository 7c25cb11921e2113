"""Numbered, immutable bundles on a folder or S3, and which of them is live."""
