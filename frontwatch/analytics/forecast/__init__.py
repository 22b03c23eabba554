"""Forecasts that learn from a corpus's own past, and their track record against nulls."""
