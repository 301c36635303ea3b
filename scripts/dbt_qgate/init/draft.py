"""A suggested gate, and its text in expectations.yml."""

import re
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any

from dbt_qgate.expectations.spec import Gate
from dbt_qgate.expectations.spec.checks import column_reasons
from dbt_qgate.expectations.spec.writing import as_yaml
from dbt_qgate.gates import Check

_WHEN_GONE = {
    "delete": "delete  # A row that the model no longer selects is deleted, as from a table.",
    "keep": "keep  # A row stays when the source no longer has it.",
    None: "null  # Write delete or keep: what becomes of a row that the model no longer selects.",
}


@dataclass
class Draft:
    name: str
    key: list[str] = field(default_factory=list)
    possible_keys: list[list[str]] = field(default_factory=list)
    """What is unique in the sample, which cannot show that it is a key."""
    when_gone: str | None = None
    only_grows: bool = False
    """Whether a batch is never edited once it has come."""
    columns: dict[str, dict[str, Any]] = field(default_factory=dict)
    rules: list[dict[str, Any]] = field(default_factory=list)
    notes: dict[str, list[str]] = field(default_factory=dict)
    """Comment lines above a column: what the data cannot settle."""
    sensitive: list[str] = field(default_factory=list)
    """Columns to suggest `mask` for."""

    def add_rule(self, subject: str, purpose: str, **settings: Any) -> None:
        stem = re.sub(r"\W+", "_", subject.lower()).strip("_")[:60] + f"_{purpose}"
        taken = {rule["name"] for rule in self.rules}
        names = chain([stem], (f"{stem}_{number}" for number in count(2)))
        name = next(name for name in names if name not in taken)
        self.rules.append({"name": name, **settings})

    def gate(self) -> Gate:
        # Expectations are read as they were typed, so a bound is text.
        rules = [rule | {"min": str(rule["min"])} if "min" in rule else rule for rule in self.rules]
        source = {"when_gone": self.when_gone, "recheck": 0 if self.only_grows else None}
        return Gate.model_validate({"key": self.key, **source, "columns": self.columns, "rules": rules})

    def text(self, found: Check | None = None) -> str:
        """The gate's lines under `gates:`. With `found`, each says how many of the rows it would hold."""

        def counted(line: str, *names: str, verb: str = "hold") -> str:
            if found is None:
                return line
            rows = sum((found.reasons | found.warnings).get(name, 0) for name in names)
            return f"{line}  # would {verb} {rows:,} of {found.rows:,} rows"

        lines = [f"  {as_yaml(self.name)}:"]
        if self.key:
            lines.append(counted(f"    key: {as_yaml(self.key)}", "duplicate_key"))
        else:
            lines.append("    key: []  # Rows that no earlier batch had are appended. A key updates rows.")
        if self.possible_keys and not self.key:
            lines.append(f"    # Unique here: {', '.join(map(as_yaml, self.possible_keys))}")
            lines.append("    # A key must name the same thing in every file, or rows are overwritten.")
        lines.append(f"    when_gone: {_WHEN_GONE[self.when_gone]}")
        if self.only_grows:
            lines.append("    recheck: 0  # A landed file is never edited, so older ones are only counted.")
        if maskable := [name for name in self.sensitive if name not in self.key]:
            lines.append(
                "    # These look like cards, IBANs or email addresses. To hide them from reviewers:"
            )
            lines.append(f"    # mask: {as_yaml(maskable)}")
        if self.columns:
            lines.append("    columns:")
        for name, settings in self.columns.items():
            lines += [f"      # {note}" for note in self.notes.get(name, ())]
            shown = settings["type"] if list(settings) == ["type"] else settings
            lines.append(counted(f"      {as_yaml(name)}: {as_yaml(shown)}", *column_reasons(name)))
        if self.rules:
            warns = any(rule.get("severity") == "warn" for rule in self.rules)
            lines.append(
                "    rules:" + "  # To hold the rows that fail one, remove its `severity: warn`." * warns
            )
        for rule in self.rules:
            verb = "warn of" if rule.get("severity") == "warn" else "hold"
            lines.append(counted(f"      - {as_yaml(rule)}", rule["name"], verb=verb))
        return "\n".join(lines) + "\n"
