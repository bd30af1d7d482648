"""An append-only log of events in one SQLite file."""

from polar.store.log import FORMAT, Data, Event, Log

__all__ = ["FORMAT", "Data", "Event", "Log"]
