"""From encoded mentions to chains: candidate pairs, their features and scores, clustering."""
