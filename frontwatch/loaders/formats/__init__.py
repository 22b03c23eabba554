"""One module for each syntax, which gives a table of text, and for each source, which maps its columns."""
