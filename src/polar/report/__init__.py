"""A study as numbers, plots and one HTML page."""
