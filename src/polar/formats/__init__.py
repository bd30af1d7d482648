"""Settings, tables and files for robots."""
