"""Choosing the pairs that a judge trains on (Xu, Li and Zhu 2023, appendix A)."""
