"""A database of articles whose events and stories keep their ids. docs/store.md is its manual."""
