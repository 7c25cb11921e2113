"""From pair scores to chains. A pair without a score says nothing, for or against."""
