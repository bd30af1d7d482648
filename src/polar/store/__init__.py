"""An append-only log of events in one SQLite file."""

from polar.store.log import FORMAT, Event, Log

__all__ = ["FORMAT", "Event", "Log"]
