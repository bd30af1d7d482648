"""The `polar` command. Its modules import heavy things inside each command, so that `--help` is instant."""

from polar.cli.app import main

__all__ = ["main"]
