"""Where a dbt project keeps its files, and whether its models call their gates. Does not import dbt."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import jinja2
import yaml
from jinja2 import nodes

from dbt_qgate import __version__
from dbt_qgate.errors import InputError
from dbt_qgate.expectations.document import Document

PACKAGE = "qgate"


@dataclass(frozen=True)
class Layout:
    """The paths in dbt_project.yml."""

    root: Path
    name: str
    macro_paths: list[str]
    model_paths: list[str]
    packages_path: str

    @property
    def generated_dir(self) -> Path:
        if not self.macro_paths:
            raise InputError("dbt_project.yml: macro-paths is empty. qgate needs one for the gates' macros.")
        return self.root / self.macro_paths[0] / PACKAGE

    @cached_property
    def generated_tests_dir(self) -> Path | None:
        """None in a project that has switched its test paths off."""
        paths = _project_settings(self.root).get("test-paths", ["tests"])
        return self.root / _render(paths[0]) / PACKAGE if paths else None

    @property
    def package_dir(self) -> Path | None:
        """Where the qgate dbt package is, if this project has it."""
        folder = self.root if self.name == PACKAGE else self.root / self.packages_path / PACKAGE
        return folder if (folder / "dbt_project.yml").is_file() else None

    def shown(self, path: Path) -> str:
        return os.path.relpath(path, self.root)


def read_layout(project_dir: Path) -> Layout:
    settings = _project_settings(project_dir)
    try:
        return Layout(
            root=project_dir,
            name=_render(settings.get("name", "")),
            macro_paths=[_render(path) for path in settings.get("macro-paths", ["macros"])],
            model_paths=[_render(path) for path in settings.get("model-paths", ["models"])],
            packages_path=_render(settings.get("packages-install-path", "dbt_packages")),
        )
    except (jinja2.TemplateError, TypeError) as error:
        raise InputError(f"dbt_project.yml: its name and paths cannot be worked out: {error}.") from None


def check_package_version(layout: Layout) -> None:
    if layout.package_dir is None:
        return
    version = str(_project_settings(layout.package_dir).get("version"))
    if version != __version__:
        raise InputError(
            f"The dbt package qgate is version {version}, but the Python package dbt-qgate is {__version__}. "
            f"They must match: in packages.yml, give qgate {__version__} by its git revision or the path of "
            f"its clone, and run `dbt deps`. Or install dbt-qgate {version}."
        )


def check_models(layout: Layout, document: Document) -> None:
    """Refuse a gate whose model would load without it, before dbt can replace the fact table."""
    files = find_models(layout)
    problems = []
    for gate in document.gates:
        # dbt refuses two models of one name, so a second file is one that .dbtignore hides.
        found = [_model_problem(layout, gate, path) for path in files.get(gate, [])]
        if not found:
            problems.append(
                f"{document.place(['gates', gate])}: gate {gate}: there is no model {gate}.sql under "
                f"{', '.join(layout.model_paths)}. A gate takes the name of its model."
            )
        elif all(found):
            problems.append(found[0])
    if problems:
        raise InputError("\n".join(problems))


def find_models(layout: Layout) -> dict[str, list[Path]]:
    """The SQL files under the model paths, by their model's name."""
    files: dict[str, list[Path]] = {}
    for model_path in layout.model_paths:
        for folder, _, names in os.walk(layout.root / model_path, followlinks=True):
            for path in (Path(folder, name) for name in names if name.lower().endswith(".sql")):
                files.setdefault(path.stem, []).append(path)
    return files


def gate_line(gate: str) -> str:
    return f"{{{{ gate_{gate}() }}}}"


def _model_problem(layout: Layout, gate: str, path: Path) -> str:
    environment = jinja2.Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])
    try:
        template = environment.parse(path.read_text(encoding="utf-8"))
    except (jinja2.TemplateSyntaxError, UnicodeDecodeError, OSError):
        return ""  # dbt reports these itself, before it runs anything.
    gated = False
    for call in template.find_all(nodes.Call):
        called = getattr(call.node, "name", None) or getattr(call.node, "attr", None)
        gated = gated or called == f"gate_{gate}"
        if gated and called == "config" and any(_overrides(keyword) for keyword in call.kwargs):
            return (
                f"{layout.shown(path)}:{call.lineno}: this config(materialized=...) switches off the gate "
                f"{gate}. Remove `materialized`: the gate sets it."
            )
    if not gated:
        return (
            f"{layout.shown(path)}:1: the model lacks its gate. Add this line at the top: {gate_line(gate)}"
        )
    return ""


def _overrides(keyword: nodes.Keyword) -> bool:
    return keyword.key == "materialized" and getattr(keyword.value, "value", None) != PACKAGE


def _project_settings(project_dir: Path) -> dict[str, Any]:
    path = project_dir / "dbt_project.yml"
    try:
        settings = yaml.safe_load(path.read_bytes())
    except FileNotFoundError:
        raise InputError(
            f"{project_dir} has no dbt_project.yml. Run this in a dbt project, or give --project-dir."
        ) from None
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"{path} cannot be read: {error}") from None
    if not isinstance(settings, dict):
        raise InputError(f"{path} holds no settings.")
    return settings


def _render(text: str) -> str:
    def env_var(name: str, default: str | None = None) -> str:
        if (value := os.environ.get(name, default)) is None:
            raise InputError(f"dbt_project.yml needs the environment variable {name}. Set it.")
        return value

    return (
        jinja2.Template(text, undefined=jinja2.StrictUndefined).render(env_var=env_var)
        if "{" in text
        else text
    )
