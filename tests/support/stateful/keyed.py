"""What becomes of a key: pure functions, written from docs/runs.md and never from the macros."""

from dataclasses import dataclass, field, replace

from .rows import Row

LOWEST = (0, 0)
"""A rank is (order, batch number), and both start at 1. A key that has no order at all has 0."""

CAN_MEND_ITSELF = {"shop_known", "code_unique", "duplicate_key"}
"""A row that failed any other rule passes only if that rule is edited, and so waits for a person."""


@dataclass(frozen=True, eq=False)
class Patch:
    fits: dict
    """The raw values that a row must have."""
    cells: dict
    waives: frozenset
    replaced: "Version | None"
    """The fact that its posting replaced."""


@dataclass(frozen=True)
class Version:
    sent: Row
    row: Row
    """The content, after the patch."""
    rank: tuple
    patch: Patch | None = None

    @property
    def waives(self):
        return self.patch.waives if self.patch else frozenset()

    @property
    def is_chosen(self):
        return bool(self.patch) and "op" in self.patch.fits


@dataclass(frozen=True)
class Entry:
    version: Version
    state: str
    reasons: frozenset
    decision: Patch | None = None
    whole_key_from: tuple | None = None
    on_hold: bool = False
    erased: bool = False


@dataclass(frozen=True)
class Key:
    fact: Version | None = None
    """A deletion is a fact that the table does not show."""
    entries: dict = field(default_factory=dict)
    """By content."""
    patches: tuple = ()
    newest: frozenset = frozenset()
    """The rows that were last sent at the top rank."""

    def versions(self, *states):
        return [entry.version for entry in self.entries.values() if entry.state in states]

    def state_of(self, row):
        return self.entries[row].state if row in self.entries else None

    def with_entry(self, row, **changes):
        return replace(self, entries=self.entries | {row: replace(self.entries[row], **changes)})

    @property
    def code(self):
        """The value that it has under the `unique` rule."""
        return self.fact.row.code if self.fact and not self.fact.row.is_deletion else None


def arrive(key, rows, shape):
    """Patch and rank a key's rows, which come as (batch number, row)."""
    arrivals = []
    for batch, sent in rows:
        patch = next((p for p in reversed(key.patches) if p.fits.items() <= sent._asdict().items()), None)
        row = sent._replace(**patch.cells) if patch else sent
        order = row.order if shape.order_by else 0
        arrivals.append(Version(sent, shape.content(row), (order, batch), patch))

    known = [*arrivals, *filter(None, [key.fact]), *(entry.version for entry in key.entries.values())]

    def ranked(order, batch):
        return order or max(v.rank[0] or 0 for v in known if v.rank[1] <= batch), batch

    return [replace(version, rank=ranked(*version.rank)) for version in arrivals]


def resolve(key, arrivals, rules, outbid=False):
    """A key after these arrivals. `outbid` says that its winner fails the `unique` rule."""

    def ties(version):
        return any(other.rank == version.rank and other.row != version.row for other in arrivals)

    def reasons(version):
        is_fact = key.fact and key.fact.row == version.row
        failed = set() if is_fact else rules.failed_by(version.row) - version.waives
        return frozenset(failed | ({"duplicate_key"} if ties(version) and not version.is_chosen else set()))

    def is_dropped(version):
        covered = any(e.whole_key_from and e.whole_key_from < version.rank for e in key.entries.values())
        return covered or "dropped" in map(key.state_of, (version.row, rules.shape.content(version.sent)))

    def waits_for_a_person(version):
        is_held = key.state_of(version.row) == "held" and (version.rank == top or version not in arrivals)
        return is_held and not (rules.shape.keyed and key.entries[version.row].reasons <= CAN_MEND_ITSELF)

    known = [*arrivals, *key.versions("held", "dropped", "returned"), *filter(None, [key.fact])]
    top = max((version.rank for version in known), default=LOWEST)

    # Held rows are judged again, unless the source has replaced them.
    held = [v for v in key.versions("held") if all(v.rank != other.rank for other in arrivals)]
    untied = [v for v in held if "duplicate_key" not in key.entries[v.row].reasons]

    # 1. The fact is the highest-ranked row that passes. At equal rank the stored fact gives way.
    passing = [v for v in arrivals + untied if not (reasons(v) or is_dropped(v) or waits_for_a_person(v))]
    winner = max([*passing, *filter(None, [key.fact])], key=lambda v: v.rank, default=None)
    fact = key.fact if outbid else winner

    # 2. Only the top rank can have an open entry. A dropped or returned version still counts.
    has_choice = any(v.is_chosen and v.rank == top for v in arrivals)

    entries = {
        row: replace(e, state="superseded") if e.state == "held" else e for row, e in key.entries.items()
    }
    for version in sorted(arrivals + held, key=lambda v: v.rank):
        before, was = key.entries.get(version.row), key.state_of(version.row)
        failed = reasons(version) | ({"code_unique"} if outbid and version == winner else set())
        if before and before.version.rank < version.rank:
            entries[version.row] = replace(entries[version.row], version=version)

        if version == fact and version in passing:
            if was in ("held", "returned"):
                entries[version.row] = replace(entries[version.row], state="released")
        elif is_dropped(version) or was == "returned" or (before and before.erased):
            pass
        elif version.rank < top or (has_choice and was == "superseded"):
            if failed and not before:
                entries[version.row] = Entry(version, "superseded", failed)
        elif was == "held":
            entries[version.row] = replace(
                before, version=version, reasons=before.reasons | failed & {"duplicate_key"}
            )
        elif failed:
            entries[version.row] = Entry(version, "held", failed, on_hold=bool(before and before.on_hold))

    newest = frozenset(rules.shape.content(v.sent) for v in arrivals if v.rank == top) or key.newest
    return Key(fact, entries, key.patches, newest)


def route(keys, arrivals, rules, had):
    """Every key after a run. `had` is each key's `unique` value before it."""
    after = {name: resolve(key, arrivals.get(name, []), rules) for name, key in keys.items()}

    def is_outbid(name, key):
        if not key.code or key.code == had.get(name) or "code_unique" in key.fact.waives:
            return False
        rivals = [(other, each) for other, each in after.items() if other != name and each.code == key.code]
        return any(
            had.get(other) == key.code or each.fact.rank[1] <= key.fact.rank[1] for other, each in rivals
        )

    # A key that loses keeps its stored fact, and so that fact's value, which another may have wanted.
    while rules.shape.unique and (losers := [name for name, key in after.items() if is_outbid(name, key)]):
        after |= {name: resolve(keys[name], arrivals.get(name, []), rules, outbid=True) for name in losers}
    return after
