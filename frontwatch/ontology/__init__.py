"""Vocabularies, and the way from keywords and text to topics."""
