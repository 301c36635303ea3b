"""A ledger appends. A row is its content and its number among the identical rows of its batch."""

from collections import defaultdict

from .model import Model, Routed


class Ledger(Model):
    def __init__(self, shape):
        super().__init__(shape)
        self.postings = {}
        self.arrived = defaultdict(set)
        self.corrections = []

    def fact_rows(self):
        return list(self.postings.values())

    def route(self, rows, seq):
        routed = Routed()
        for row, identity in zip(rows, self.numbered(rows), strict=True):
            self.arrived[seq].add(identity)
            fate = self._fate(row, identity)
            if fate == "loaded":
                self.postings[identity] = row
            elif fate == "quarantined":
                self.add_entry(row, identity, self.reasons(row), seq)
            routed.add(fate, identity, fate in ("loaded", "quarantined"), self.reasons(row))
        return routed

    def _fate(self, row, identity):
        for entry in self.entries:
            if entry.identity == identity and (entry.state != "returned" or self.reasons(row)):
                return "seen_again" if entry.is_open else "decided"
        if identity in self.postings:
            return "unchanged"
        return "quarantined" if self.reasons(row) else "loaded"

    def rebuild(self, batches):
        self.postings = {identity: entry.correction for entry, identity in self.corrections}
        for batch, rows in batches:
            self.route(rows, batch.seq)

    def release(self, entry):
        """Only a person posts a ledger's held row."""

    def post(self, entry, row, reasons):
        if reasons:
            return "still_invalid"
        content = self.shape.content(row)
        identity = entry.identity if content == entry.identity[0] else (content, self._next(entry, content))
        self.corrections.append((entry, identity))
        if identity in self.postings:
            return "skipped_duplicate"
        self.postings[identity] = row
        return "posted"

    def _next(self, entry, content):
        """Entries that ever came side by side are different rows, so their corrections share no number."""
        alike = [(other, number) for other, (fixed, number) in self.corrections if fixed == content]
        kin = [entry, *(other for other, _ in alike)]
        linked = any(a.seq != b.seq and a.identity in self.arrived[b.seq] for a in kin for b in kin)
        taken = [number for other, number in alike if linked or other.seq == entry.seq]
        taken += [number for each, number in self.arrived[entry.seq] if each == content]
        return max(taken, default=0) + 1
