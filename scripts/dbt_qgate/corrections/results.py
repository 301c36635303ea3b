"""What became of each corrected row."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

OUTCOMES = ("posted", "skipped_duplicate", "skipped_stale", "still_invalid", "refused")

CAUSES = {
    "posted": None,
    "posted_before": "this correction was posted before",
    "there": "the fact table has this very row already, so its entry closes",
    "repeated": "it repeats another line of its entry",
    "twin": "another entry of its key gives the same row",
    "dropped": "its entry was dropped",
    "returned": "its entry was returned upstream",
    "superseded": "a newer version of its key closed its entry",
    "released": "a run has loaded its row",
    "withdrawn": "the source no longer has its row",
    "restored": "its entry was corrected already",
    "newer": "its key has a version that is newer, or not known to be older. Correct its order, or drop it",
    "overtaken": "a newer version of its key has arrived since it was posted",
    "invalid": "it fails a rule",
    "blank": "a waiver would load an empty cell",
    "unreadable": "its cells do not fit the header. Give every column a name",
    "unknown": "this target has no such entry. Check the entry_id and --target",
    "unknown_key": "it has no entry_id, and matches no entry by key",
    "several": "several open entries have its key. Give its entry_id",
    "expired": "its raw row has expired",
    "claimed": "another person has claimed its entry",
    "rival_claimed": "another person has claimed a row with its key, which posting this one would close",
    "cell": "a cell cannot be used",
    "broken_key": "its key is broken, so it cannot be corrected. Send it back with: qgate return",
    "changed_key": "its key was changed, and a correction keeps its key",
    "two_fixes": "another line corrects its entry differently. Keep one",
    "other_fix": "another correction was posted for its entry. --amend replaces it",
    "rivals": "another line gives a different row for its key. Keep one, which supersedes the others",
}


@dataclass(frozen=True)
class Change:
    column: str
    before: str | None
    """Withheld, as None, in a masked column, and under retention, where each look is logged."""
    after: str | None


@dataclass(frozen=True)
class RowOutcome:
    line: int
    """The row's line in its file, or else its number, from 1."""
    entry_id: str | None
    """None if it matches no entry."""
    outcome: str
    """One of `OUTCOMES`."""
    cause: str | None
    """Why it was not posted. It holds no row's values."""
    reasons: list[str]
    """The rules that it still fails."""
    changes: list[Change]
    kept: list[str]
    """Columns that keep their raw values, as their cells were changed, but not by a person."""


@dataclass(frozen=True)
class Reinsertion:
    counts: Mapping[str, int]
    """For each of `OUTCOMES`."""
    dry_run: bool
    needs_a_person: bool
    """A row is still invalid or refused, or is stale with its entry left open."""
    kept: Mapping[str, int]
    """How many cells of each column keep their raw values."""
    unconfirmed: Mapping[str, int]
    """How many cells of each column were changed though they did not fail. Their lines are refused."""
    ignored_columns: list[str]
    """The file's notes."""
    notes: Sequence[str]
    """How a file that is not Unicode was read."""
    decided_at: datetime | None = field(compare=False)
    """A `Selection` with it finds the entries that were closed, for `undo`."""
    version: str = field(compare=False)
    """Of each row's outcome. Pass a dry run's as `as_tried`, to post what it showed or nothing."""
    _rows: Callable[[], list[RowOutcome]] = field(repr=False, compare=False)

    @cached_property
    def rows(self) -> list[RowOutcome]:
        return self._rows()
