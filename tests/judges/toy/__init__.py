"""A whole judge, as small as one can be: it sees only whether the two triggers are the same."""
