"""Compiles expectations.yml into one macro and a few dbt tests for each gate. Does not import dbt."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dbt_qgate import __version__
from dbt_qgate.errors import InputError
from dbt_qgate.expectations.document import EXPECTATIONS, Document, read_document
from dbt_qgate.expectations.gate_text import macro_text, texts_of_tests
from dbt_qgate.expectations.generated import (
    generated_in,
    macro_path,
    with_header,
)
from dbt_qgate.expectations.judging.resolve import resolve
from dbt_qgate.expectations.layout import Layout, check_models, check_package_version, read_layout
from dbt_qgate.expectations.spec import Gate, Limit, check_document
from dbt_qgate.output.saving import write_atomically

UNCALIBRATED = {"max_ratio": 0.5, "min_failed": 10}


@dataclass(frozen=True)
class Compiled:
    """What compiling did. Paths start at the project's folder."""

    gates: dict[str, Gate]
    written: list[str]
    removed: list[str]
    out_of_date: list[str]
    """With `check`: the files that compiling would write or remove."""


def compile_project(project_dir: Path, *, check: bool = False) -> Compiled:
    """Check the expectations and bring the macros up to date. With `check`, only say which are not."""
    return compile_layout(read_layout(project_dir), check=check)


def compile_layout(layout: Layout, *, check: bool = False) -> Compiled:
    check_package_version(layout)
    existing = generated_in(layout.generated_dir if layout.macro_paths else None)
    existing |= generated_in(layout.generated_tests_dir)
    abandoned = existing and not any(layout.root.glob(f"{Path(EXPECTATIONS).stem}.y*ml"))
    document = Document({}) if abandoned else read_document(layout.root)
    gates = check_document(document)
    check_models(layout, document)
    wanted = {}
    for name, gate in gates.items():
        spec = gate_spec(name, gate)
        wanted[macro_path(layout, name)] = with_header(macro_text(spec, layout), document.gates[name])
        wanted |= texts_of_tests(spec, layout)
    changed = {path: text for path, text in wanted.items() if existing.get(path) != text}
    gone = [path for path in existing if path not in wanted]
    for path in changed:
        if path not in existing and path.exists() and not any(map(path.samefile, gone)):
            raise InputError(
                f"{layout.shown(path)} was not written by qgate. Move it: the gate needs this path."
            )
    written, removed = [layout.shown(path) for path in changed], [layout.shown(path) for path in gone]
    if check:
        return Compiled(gates, written=[], removed=[], out_of_date=written + removed)
    try:
        for path in gone:
            path.unlink(missing_ok=True)
        # Macros last: their checksums say that a gate is up to date.
        for path, text in reversed(changed.items()):
            write_atomically(path, text.encode())
    except OSError as error:
        raise InputError(
            f"{layout.shown(path)} is out of date and cannot be written: {error.strerror}. "
            "Run `qgate compile` where it can, and commit the result."
        ) from None
    return Compiled(gates, written=written, removed=removed, out_of_date=[])


def gate_spec(name: str, gate: Gate) -> dict[str, Any]:
    """All that the macros know about a gate, with every default worked out."""
    settings = {
        "key",
        "batch",
        "order_by",
        "when_gone",
        "deleted_when",
        "recheck",
        "repeats",
        "ignore",
        "keep",
        "stamp",
        "state_schema",
        "timezone",
        "max_age",
        "retention",
    }
    spec = {
        "name": name,
        "package_version": __version__,
        **gate.model_dump(include=settings),
        **({"mask": gate.mask} if gate.mask else {}),
        "max_age_seconds": gate.max_age_seconds,
        "max_age_runs": None if gate.max_age else gate.max_age_runs,
        "stop": {
            **_limit(gate.stop),
            "min_rows": gate.stop.min_rows,
            "max_deleted": gate.stop.max_deleted,
            "calibrated": gate.stop.max_ratio is not None,
            "rules": {reason: _limit(limit) for reason, limit in gate.stop.rules.items()},
        },
        **resolve(gate),
    }
    return {"version": hashlib.sha256(json.dumps(spec).encode()).hexdigest()[:16], **spec}


def _limit(limit: Limit) -> dict[str, Any]:
    defaults = UNCALIBRATED if limit.max_ratio is None else {"min_failed": 1}
    return {
        "usual_ratio": None,
        **defaults,
        **limit.model_dump(include={*Limit.model_fields}, exclude_none=True),
    }
