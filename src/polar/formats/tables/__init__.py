"""CSV and Excel tables: their files, headers and cells."""
