"""The files that `init` writes. It adds to expectations.yml, and replaces nothing."""

import json
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from dbt_qgate.errors import InputError
from dbt_qgate.expectations.document import EXPECTATIONS
from dbt_qgate.expectations.layout import PACKAGE, Layout, gate_line
from dbt_qgate.output.saving import write_atomically

VENDORED = f"vendor/{PACKAGE}"
PACKAGES = f"packages:\n  - local: {VENDORED}\n"
SOURCE = "files"
GITIGNORE = "target/\nlogs/\ndbt_packages/\n.user.yml\n*.db\n"

_PACKAGE_PARTS = ("dbt_project.yml", "macros", "models", "tests/dbt")


def project_files(name: str) -> dict[str, str]:
    """A dbt project on SQLite."""
    return {
        "dbt_project.yml": f"""\
name: {name}_project
version: "1.0.0"
profile: {name}_project

# The packages stay, so that the project still runs after `dbt clean`.
clean-targets: [target]

flags:
  send_anonymous_usage_stats: false
""",
        "profiles.yml": f"""\
{name}_project:
  target: dev
  outputs:
    dev:
      type: sqlite
      threads: 1
      database: database
      schema: main
      schemas_and_paths: {{main: warehouse.db}}
      schema_directory: .
""",
    }


def model_files(models: str, name: str, meta: Mapping[str, object]) -> dict[str, str]:
    """A source for files to land in, its gated model, and a view of the quarantine."""
    # dbt renders each text in this file as Jinja.
    settings = {
        key: re.sub(r"\{(?=[{%#])", "{{ '{' }}", json.dumps(value, ensure_ascii=False))
        for key, value in meta.items()
        if value
    }
    config = "".join(f"            {key}: {value}\n" for key, value in settings.items())
    config = config and f"        config:\n          meta:\n{config}"
    return {
        f"{models}/{name}.yml": f"""\
sources:
  - name: {SOURCE}
    schema: "{{{{ target.schema }}}}"
    tables:
      - name: raw_{name}
{config}""",
        f"{models}/{name}.sql": f"""\
{gate_line(name)}
select * from {{{{ source('{SOURCE}', 'raw_{name}') }}}}
""",
        f"{models}/quarantine_{name}.sql": f"{{{{ qgate.quarantine(ref('{name}'), raw=true) }}}}\n",
    }


def refuse_existing(folder: Path, names: list[str]) -> None:
    if taken := [name for name in names if (folder / name).exists() or (folder / name).is_symlink()]:
        raise InputError(
            f"{', '.join(taken)}: already there, and init replaces nothing. "
            "Choose another --name, or start in an empty folder."
        )


def write_new(folder: Path, files: dict[str, str]) -> list[str]:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("x", encoding="utf-8") as file:
            file.write(text)
    return list(files)


def install_package(layout: Layout) -> list[str]:
    """Gives a project that lacks the dbt package the copy that the Python package carries."""
    if layout.package_dir:
        return []
    root = layout.root
    listings = [root / name for name in ("packages.yml", "dependencies.yml") if (root / name).exists()]
    listed = b"".join(path.read_bytes() for path in listings)
    vendored = []
    if not (root / VENDORED).exists() and (PACKAGE.encode() not in listed or VENDORED.encode() in listed):
        _copy_package(root / VENDORED)
        vendored.append(f"{VENDORED}/")
    if listings:
        step = (
            "Run" if PACKAGE.encode() in listed else f"Add `- local: {VENDORED}` under `packages:` there, run"
        )
        raise InputError(
            f"{listings[0].name}: the qgate dbt package is not installed. {step} `dbt deps`, and init again."
        )
    shutil.copytree(root / VENDORED, root / layout.packages_path / PACKAGE, dirs_exist_ok=True)
    return [*write_new(root, {"packages.yml": PACKAGES}), *vendored]


def write_expectations(folder: Path, text: str) -> list[str]:
    write_atomically(folder / EXPECTATIONS, text.encode())
    return [EXPECTATIONS]


def _copy_package(destination: Path) -> None:
    here = Path(__file__).parents[1]
    # A wheel carries the package inside; a checkout has it at its root.
    source = here / "package" if (here / "package").is_dir() else here.parents[1]
    destination.mkdir(parents=True)
    for part in _PACKAGE_PARTS:
        if (source / part).is_dir():
            shutil.copytree(source / part, destination / part)
        elif (source / part).exists():
            shutil.copyfile(source / part, destination / part)
