"""The HTTP API, one file for each kind of client. Docstrings appear in the OpenAPI document."""
