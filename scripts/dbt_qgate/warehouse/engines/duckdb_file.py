"""Replaces a DuckDB file with a copy of what it holds, which has none of its deleted values.

The copy is made by a process of its own. A file's lock then also tells of a connection that the caller
has open, which would go on writing to the old file.
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path


def rewrite(path: Path) -> str | None:
    """Returns why it could not. The file is then as it was."""
    done = subprocess.run([sys.executable, "-P", __file__, path], capture_output=True, text=True, check=False)
    return (done.stderr.strip() or "the copy was interrupted") if done.returncode else None


def _replace_with_copy(path: Path) -> None:
    import duckdb

    def literal(text: object) -> str:
        return "'" + str(text).replace("'", "''") + "'"

    copy = path.with_name(f"{path.name}.qgate_copy")
    with duckdb.connect() as connection:
        # Reading keeps writers out, and leaves alone the log of whoever opens the new file first.
        connection.execute(f"attach {literal(path)} as qgate_old (read_only)")
        if Path(f"{path}.wal").exists():
            raise OSError("another process has just written to it")
        ((version, block_size),) = connection.execute(
            "select rtrim(tags['storage_version'], '+'), block_size from duckdb_databases() "
            "join pragma_database_size() using (database_name) where database_name = 'qgate_old'"
        ).fetchall()
        _remove(copy)
        # Nobody else may read the copy before it has the file's own rights.
        os.umask(0o077)
        try:
            form = f"storage_version {literal(version.split()[0])}, block_size {block_size}"
            connection.execute(f"attach {literal(copy)} as qgate_new ({form})")
            connection.execute("copy from database qgate_old to qgate_new")
            connection.execute("checkpoint qgate_new; detach qgate_new")
            shutil.copymode(path, copy)
            old, new = path.stat(), copy.stat()
            if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
                os.chown(copy, old.st_uid, old.st_gid)
            copy.replace(path)
        finally:
            _remove(copy)
        time.sleep(0.2)  # A writer that has just opened the old file must still find it locked.


def _remove(database: Path) -> None:
    for file in (database, Path(f"{database}.wal")):
        file.unlink(missing_ok=True)


if __name__ == "__main__":
    try:
        _replace_with_copy(Path(sys.argv[1]).resolve())
    except Exception as error:
        sys.exit(str(error).partition("\n")[0])
