"""Augur, from Salatino's thesis "Early Detection of Research Trends". Equation and code numbers are its own."""
