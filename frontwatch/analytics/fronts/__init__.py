"""Research fronts: clusters of each window's papers, their themes, and how they evolve."""
