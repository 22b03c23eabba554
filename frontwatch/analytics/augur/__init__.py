"""Augur, from Salatino's thesis "Early Detection of Research Trends". Equation numbers are its own."""
