"""Turning results into files for people and other tools: the HTML briefing, tables and networks."""
