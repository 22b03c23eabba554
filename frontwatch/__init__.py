"""Research fronts and backtested forecasts of emerging topics."""

__version__ = "0.1.0"
