"""A ledger: a gate whose key is a row's content and its number among the identical rows of its batch.

All the rows of such a key are alike, so nothing ties and nothing is newer.
"""

from collections import Counter

from .model import Gate


class Ledger(Gate):
    def keyed(self, rows):
        seen, keyed = Counter(), []
        for row in rows.elements():
            content = self.shape.content(row)
            seen[content] += 1
            keyed.append(((content, seen[content]), row))
        return keyed

    def widened(self, name):
        content, number = name
        return self.rules.selected(content), number
