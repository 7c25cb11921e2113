"""A whole judge, as small as one can be: it learns that two equal triggers tend to corefer."""
