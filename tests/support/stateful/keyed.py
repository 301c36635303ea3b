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
    rivals: tuple
    """The rows that it was chosen over."""

    def applies_to(self, sent):
        return self.fits.items() <= sent._asdict().items()

    @property
    def is_choice(self):
        return "op" in self.fits


@dataclass(frozen=True)
class Version:
    sent: Row
    row: Row
    """The content, after the patch."""
    rank: tuple
    patch: Patch | None = None
    replaced: "Version | None" = field(default=None, compare=False)
    """The fact that stood before its patch was posted."""

    @property
    def waives(self):
        return self.patch.waives if self.patch else frozenset()

    @property
    def code(self):
        """The value that it claims under the `unique` rule."""
        return None if self.row.is_deletion else self.row.code

    @property
    def is_chosen(self):
        return bool(self.patch) and self.patch.is_choice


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

    def has_dropped(self, version, shape):
        covered = any(e.whole_key_from and e.whole_key_from <= version.rank for e in self.entries.values())
        return covered or "dropped" in map(self.state_of, (version.row, shape.content(version.sent)))

    def with_entry(self, row, **changes):
        return replace(self, entries=self.entries | {row: replace(self.entries[row], **changes)})

    @property
    def code(self):
        return self.fact and self.fact.code

    @property
    def own_code(self):
        """The value that it has without a waiver."""
        return None if self.fact and "code_unique" in self.fact.waives else self.code


def arrive(key, rows, shape):
    """Patch and rank a key's rows, which come as (batch number, row)."""
    arrivals = []
    for batch, sent in rows:
        patch = next((p for p in reversed(key.patches) if p.applies_to(sent)), None)
        row = sent._replace(**patch.cells) if patch else sent
        order = row.order if shape.order_by else 0
        arrivals.append(Version(sent, shape.content(row), (order, batch), patch))

    known = [*arrivals, *filter(None, [key.fact]), *key.versions("held", "dropped", "returned")]

    def ranked(order, batch):
        return order or max(v.rank[0] or 0 for v in known if v.rank[1] <= batch), batch

    return [replace(version, rank=ranked(*version.rank)) for version in arrivals]


def resolve(key, arrivals, rules, outbid=frozenset()):
    """A key after these arrivals. `outbid` has the values that the `unique` rule denies it."""

    def ties(version):
        return any(other.rank == version.rank and other.row != version.row for other in arrivals)

    def is_chosen(version):
        """Of two choices among rows that tie, the later stands."""
        choices = [v.patch for v in arrivals if v.rank == version.rank and v.is_chosen]
        return version.is_chosen and version.patch is max(choices, key=key.patches.index, default=None)

    def reasons(version):
        is_fact = key.fact and key.fact.row == version.row
        repeats = {"code_unique"} if version.code in outbid else set()
        failed = set() if is_fact else (rules.failed_by(version.row) | repeats) - version.waives
        return frozenset(failed | ({"duplicate_key"} if ties(version) and not is_chosen(version) else set()))

    def is_dropped(version):
        return key.has_dropped(version, rules.shape)

    def waits_for_a_person(version):
        is_on_top = version not in arrivals or any(v.rank == top for v in known if v.row == version.row)
        is_held = key.state_of(version.row) == "held" and is_on_top
        return is_held and not (rules.shape.keyed and key.entries[version.row].reasons <= CAN_MEND_ITSELF)

    known = [*arrivals, *key.versions("held", "dropped", "returned"), *filter(None, [key.fact])]
    top = max((version.rank for version in known), default=LOWEST)

    # Held rows are judged again, unless the source has replaced them.
    held = [v for v in key.versions("held") if all(v.rank != other.rank for other in arrivals)]
    untied = [v for v in held if v.rank > LOWEST and "duplicate_key" not in key.entries[v.row].reasons]

    # 1. The fact is the highest-ranked row that passes. At equal rank the stored fact gives way.
    passing = [v for v in arrivals + untied if not (reasons(v) or is_dropped(v) or waits_for_a_person(v))]
    fact = max([*passing, *filter(None, [key.fact])], key=lambda v: v.rank, default=None)
    if fact and fact.patch and fact is not key.fact:
        is_reuse = key.fact and key.fact.patch is fact.patch
        fact = replace(fact, replaced=key.fact.replaced if is_reuse else key.fact)

    # 2. Only the top rank can have an open entry. A dropped or returned version still counts.
    has_choice = any(v.is_chosen and v.rank == top for v in arrivals)

    entries = {
        row: replace(e, state="superseded") if e.state == "held" else e for row, e in key.entries.items()
    }
    for version in sorted(arrivals + held, key=lambda v: v.rank):
        before, was = key.entries.get(version.row), key.state_of(version.row)
        failed = reasons(version)
        is_decided = (
            (is_dropped(version) and was != "held") or was == "returned" or (before and before.erased)
        )
        if before and before.version.rank < version.rank:
            moved = replace(before.version, rank=version.rank)
            entries[version.row] = replace(entries[version.row], version=moved)
        came = entries.get(rules.shape.content(version.sent))
        if came and came.state == "restored":
            moved = replace(came.version, rank=(came.version.rank[0], version.rank[1]))
            entries[came.version.row] = replace(came, version=moved)

        if version == fact and version in passing:
            if was in ("held", "returned"):
                entries[version.row] = replace(entries[version.row], state="released")
        elif is_decided or (version.is_chosen and not is_chosen(version)):
            pass
        elif version.rank < top or (has_choice and was == "superseded"):
            if failed and not before:
                entries[version.row] = Entry(version, "superseded", failed)
        elif was == "held":
            kept = before.reasons if version.patch is before.version.patch else failed or before.reasons
            entries[version.row] = replace(before, version=version, reasons=kept | failed & {"duplicate_key"})
        elif failed:
            entries[version.row] = Entry(version, "held", failed, on_hold=bool(before and before.on_hold))

    newest = frozenset(rules.shape.content(v.sent) for v in arrivals if v.rank == top) or key.newest
    return Key(fact, entries, key.patches, newest)


def route(keys, arrivals, rules, had):
    """Every key after a run. `had` is each key before it."""
    outbid = set()
    while True:
        after = {
            name: resolve(key, arrivals.get(name, []), rules, {code for each, code in outbid if each == name})
            for name, key in keys.items()
        }
        # A key that loses keeps its stored fact, and so that fact's value, which another may have wanted.
        losers = outbid_claims(after, arrivals, rules, had) if rules.shape.unique else set()
        if losers <= outbid:
            return after
        outbid |= losers


def outbid_claims(keys, arrivals, rules, had):
    """(key, value) for each fact or held row that comes after another key's fact, or beside another's row."""
    turns = {}
    for name, key in keys.items():
        came = arrivals.get(name, [])
        untied = [v for v in came if v.is_chosen or all(w.rank != v.rank or w.row == v.row for w in came)]
        passing = [v for v in untied if rules.failed_by(v.row) <= v.waives]
        for version in [*filter(None, [key.fact]), *key.versions("held")]:
            first = min(v.rank[1] for v in [version, *passing] if v.code == version.code)
            old = had.get(name, Key())
            keeps_waived = key.code == old.code == version.code and not key.own_code
            turns[name, version.code] = 0 if version.code == old.own_code else 0.5 if keeps_waived else first
    return {
        (name, code)
        for (name, code), turn in turns.items()
        for (rival, value), its_turn in turns.items()
        if code and code == value and name != rival and turn
        if its_turn == turn or (its_turn < turn and keys[rival].code == code)
    }
