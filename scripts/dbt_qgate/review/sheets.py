"""Downloading entries, and uploading their corrections. A file is on disk only while a request uses it."""

import io
import tempfile
from pathlib import Path
from typing import Any

from flask import Blueprint, request, send_file
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename

from dbt_qgate import corrections
from dbt_qgate.errors import InputError
from dbt_qgate.review import filters, trials
from dbt_qgate.review.desk import File, Trial, desk, page
from dbt_qgate.review.outline import outline
from dbt_qgate.review.presses import press
from dbt_qgate.review.waiting import or_busy

views = Blueprint("sheets", __name__, url_prefix="/gates/<gate>")


def chosen_name(stem: str) -> str:
    return secure_filename(f"{stem}.{request.form.get('format', 'csv')}")


@views.post("/export")
def export(gate: str) -> ResponseReturnValue:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, chosen_name(f"{gate}_entries"))
        corrections.export(desk().project, gate, path, filters.chosen(), operator=desk().operator)
        return _attachment(File(path.name, path.read_bytes()))


@views.get("/files/<ticket>")
def download(gate: str, ticket: str) -> ResponseReturnValue:
    if (file := desk().files.get(ticket)) is None:
        raise InputError(f"The file is no longer kept. Export the entries of {gate} whose state is returned.")
    return _attachment(file)


@views.get("/corrections")
@or_busy
def upload(gate: str) -> str:
    return page("upload", outline=outline(desk().project, gate))


@views.post("/corrections")
@press
def receive(gate: str) -> str:
    if not (sent := request.files.get("file")):
        raise InputError("Choose a file first.")
    name, choices = sent.filename or "", {name: name in request.form for name in ("amend", "as_typed")}
    ticket = desk().files.put(File(name, sent.read()))

    def attempt(**options: Any) -> corrections.Reinsertion:
        return _reinsert(gate, ticket, **choices, **options)

    back = filters.link("sheets.upload")
    return trials.start(Trial(f"Corrections in {name}", attempt, back, file=ticket, amends=choices["amend"]))


def _reinsert(gate: str, ticket: str, **options: Any) -> corrections.Reinsertion:
    """The dry run and the posting read the very same bytes."""
    if (file := desk().files.get(ticket)) is None:
        raise InputError("The file is no longer kept. Upload it again.")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, secure_filename(f"upload{Path(file.name).suffix[:10]}"))
        path.write_bytes(file.content)
        try:
            return corrections.reinsert(desk().project, gate, path, **options)
        except InputError as error:
            raise InputError(str(error).replace(str(path), file.name)) from None


def _attachment(file: File) -> ResponseReturnValue:
    return send_file(io.BytesIO(file.content), as_attachment=True, download_name=file.name)
