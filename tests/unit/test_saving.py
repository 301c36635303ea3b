"""A file that a command replaces."""

import pytest
from dbt_qgate.corrections.sheets import write_sheet
from dbt_qgate.errors import InputError
from dbt_qgate.files import open_table
from dbt_qgate.output.saving import output_file


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
def test_an_export_keeps_a_private_file_private_and_a_link_a_link(tmp_path, suffix):
    private, link = tmp_path / f"private{suffix}", tmp_path / f"link{suffix}"
    private.touch(0o600)
    link.symlink_to(private)
    for path, name in ((private, "first"), (link, "second")):
        write_sheet(path, ["name"], [[name]])
        assert [row.values for row in open_table(private).rows()] == [{"name": name}]
        assert private.stat().st_mode & 0o777 == 0o600


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path):
    path = tmp_path / "report.html"
    path.write_text("old")
    with pytest.raises(InputError, match="cannot be written: No space"), output_file(path) as file:
        file.write_text("half")
        raise OSError(28, "No space")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("report.html", "old")]
