"""Keeps something from one request for the next: an upload until it is posted, a file until it is fetched."""

import secrets
import threading
from typing import Generic, TypeVar

KEPT_MINUTES = 30

T = TypeVar("T")


class Shelf(Generic[T]):
    """In memory only, and not for long, as files hold raw rows."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._items: dict[str, T] = {}
        self._timers: dict[str, threading.Timer] = {}

    def put(self, item: T, ticket: str | None = None) -> str:
        ticket = ticket or secrets.token_urlsafe(9)
        self.discard(ticket)
        timer = threading.Timer(60 * KEPT_MINUTES, self.discard, [ticket])
        timer.daemon = True
        self._items[ticket], self._timers[ticket] = item, timer
        timer.start()
        for oldest in list(self._items)[: -self._size]:
            self.discard(oldest)
        return ticket

    def get(self, ticket: str) -> T | None:
        return self._items.get(ticket)

    def discard(self, ticket: str) -> None:
        self._items.pop(ticket, None)
        if timer := self._timers.pop(ticket, None):
            timer.cancel()
