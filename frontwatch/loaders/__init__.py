"""Exports become records; records become papers, references, authors and keywords."""
