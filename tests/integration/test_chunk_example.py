"""The walk-through in docs/retention.md, command by command."""

import re
import shlex
import shutil
import sqlite3
from contextlib import closing

import time_machine
from click.testing import CliRunner
from dbt_qgate.cli import main
from dbt_qgate.warehouse import Project
from support.consumer import REPOSITORY, copy_package


@time_machine.travel("2030-01-01")
def test_the_documented_commands(tmp_path, monkeypatch):
    copy_package(tmp_path)
    folder = tmp_path / "examples" / "chunks"
    built = shutil.ignore_patterns("dbt_packages", "target", "logs", "macros", "*.db", "package-lock.yml")
    shutil.copytree(REPOSITORY / "examples" / "chunks", folder, ignore=built)
    monkeypatch.chdir(folder)

    printed, claimed = {}, None
    for line in re.findall(r"(?m)^\$ (.*)", (REPOSITORY / "docs" / "retention.md").read_text()):
        program, *args = (claimed if word == "ID" else word for word in shlex.split(line))
        if program == "export":
            monkeypatch.setenv(*args[0].split("="))
        elif program == "dbt":
            Project().dbt(*args)
        else:
            result = CliRunner().invoke(main, args, catch_exceptions=False)
            assert result.exit_code == 0, f"{line}\n{result.output}"
            printed[args[0]] = printed.get(args[0], "") + result.stdout
            claimed = result.output.split()[-1] if args[0] == "claim" else claimed

    assert (folder / "dbt_packages" / "qgate").is_symlink()
    assert "7 loaded, 5 quarantined" in printed["run"]
    assert printed["list"].splitlines()[1].split()[:2] == ["forum", "3"]
    assert "Attackers hide phrases" in printed["show"]
    assert all(text in printed["log"] for text in ("waived: injection", "start 11, end 43", "score 0.22"))
    with closing(sqlite3.connect("warehouse.db")) as warehouse:
        assert warehouse.execute("select count(*) from chunks").fetchall() == [(8,)]
    made = (path for path in folder.rglob("*") if path.is_file() and path.name != "crawl.jsonl")
    assert not [path for path in made if b"praise this seller" in path.read_bytes()]
