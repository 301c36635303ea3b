"""What people do to a key: pure functions, written from docs/fixing-rows.md and docs/runs.md."""

from dataclasses import replace

from .keyed import Entry, Patch, Version
from .rows import READS


def correct(key, row, cells, waives, rules, codes):
    """The outcome of a correction or a waiver, and the key after it. `codes` are other keys' values."""
    entry, shape = key.entries[row], rules.shape
    if entry.state != "held":
        return "skipped_stale", key
    if shape.keyed and row.is_broken:
        return "refused", key

    old, fixed = entry.version, row._replace(**cells)
    taken = shape.unique and fixed.code in codes and not fixed.is_deletion and fixed.code != key.own_code
    # A waiver is for a rule that the row fails, and a blank needs one of its own.
    waives = waives & (rules.failed_by(fixed) | {"code_unique"}) - (
        {"qty_range"} if fixed.qty is None else set()
    )
    if (rules.failed_by(fixed) | ({"code_unique"} if taken else set())) - waives:
        return "still_invalid", key
    rank = (shape.order_by and "version" in cells and fixed.order) or old.rank[0], old.rank[1]
    if key.fact and rank < key.fact.rank:
        return "skipped_stale", key

    # A correction of a patched row starts from that row.
    changed = {name: value for name, value in cells.items() if value != getattr(row, name)}
    read = {name for reason in entry.reasons for name in READS[reason]}
    read -= {"version"} if shape.ignores_version else set()
    read -= set() if rules.has_note else {"note"}
    fits = {name: getattr(old.sent, name) for name in read | changed.keys()}
    if old.patch:
        fits, changed = old.patch.fits | fits, old.patch.cells | changed
    rivals = tuple(rival.row for rival in key.versions("held") if rival.row != row)
    patch = Patch(fits, changed, frozenset(waives), rivals)

    outcome = "skipped_duplicate" if key.fact and key.fact.row == fixed else "posted"
    for rival in rivals:
        key = key.with_entry(rival, state="superseded")
    key = key.with_entry(row, state="restored", decision=patch)
    fact = Version(old.sent, fixed, rank, patch, replaced=key.fact)
    newest = key.newest if rank == old.rank else frozenset({shape.content(old.sent)})
    return outcome, replace(key, fact=fact, patches=(*key.patches, patch), newest=newest)


def amend(key, row, cells, waives, rules, codes):
    """An undo and a new correction in one step, which keeps the cells that it does not name."""
    posted = key.entries[row].decision.cells
    if row._replace(**posted | cells) == row._replace(**posted):
        return "skipped_duplicate", key
    is_the_fact = key.fact and key.fact.patch is key.entries[row].decision
    if not (is_newest(key, row, rules) and is_the_fact):
        return "skipped_stale", key
    outcome, after = correct(
        undo(key, row, rules), row, posted | cells, waives, rules, codes - {key.own_code}
    )
    if after.state_of(row) != "restored":
        return outcome, key
    return "skipped_duplicate" if key.fact and key.fact.row == after.fact.row else "posted", after


def is_newest(key, row, rules):
    return rules.shape.content(key.entries[row].version.sent) in key.newest


def undo(key, row, rules):
    """The key without an entry's last decision. If it has a newer version, it must be resolved again."""
    patch = key.entries[row].decision
    state = "held" if is_newest(key, row, rules) else "superseded"
    key = key.with_entry(row, state=state, decision=None, whole_key_from=None)
    for rival in patch.rivals if patch else ():
        lost, chosen = key.entries[rival], key.entries[row]
        if lost.state == "superseded" and not lost.erased and lost.version.rank[1] == chosen.version.rank[1]:
            key = key.with_entry(rival, state=state)
    fact = key.fact.replaced if patch and key.fact and key.fact.patch is patch else key.fact
    patches = tuple(each for each in key.patches if each is not patch)
    return replace(key, fact=fact if fact and fact.patch in (None, *patches) else None, patches=patches)


def evict(key, rules):
    """A fact that breaks today's rules leaves the table. Only the top rank can have an open entry."""
    failed = key.fact and rules.failed_by(key.fact.row) - key.fact.waives
    if not failed:
        return key
    fact, key = key.fact, replace(key, fact=None)
    if key.state_of(fact.row) in ("held", "dropped", "returned"):
        return key
    state = "held" if rules.shape.content(fact.sent) in key.newest else "superseded"
    return replace(key, entries=key.entries | {fact.row: Entry(fact, state, failed)})
