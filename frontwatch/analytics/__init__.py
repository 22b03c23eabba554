"""Arrays and tables in, arrays and tables out: no files and no database."""
