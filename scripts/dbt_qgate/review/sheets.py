"""Downloading entries, and uploading their corrections. A file is on disk only while a request uses it."""

import io
import tempfile
from pathlib import Path
from typing import Any

from flask import Blueprint, request, send_file
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename

from dbt_qgate import corrections
from dbt_qgate.errors import InputError, QgateError
from dbt_qgate.review import filters
from dbt_qgate.review.desk import File, desk, note, page, problem, status_of
from dbt_qgate.review.outline import outline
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
    return _upload_page(gate)


@views.post("/corrections")
def dry_run(gate: str) -> ResponseReturnValue:
    sent = request.files.get("file")
    if not sent:
        return _upload_page(gate, notice=problem(InputError("Choose a file first."))), 400
    ticket = desk().files.put(File(sent.filename or "", sent.read()))
    return _reinsert(gate, ticket, dry_run=True)


@views.post("/corrections/<ticket>/dry-run")
def dry_run_again(gate: str, ticket: str) -> ResponseReturnValue:
    return _reinsert(gate, ticket, dry_run=True)


@views.post("/corrections/<ticket>")
def post(gate: str, ticket: str) -> ResponseReturnValue:
    """Posts the very bytes of the dry run."""
    return _reinsert(gate, ticket, dry_run=False)


def _reinsert(gate: str, ticket: str, dry_run: bool) -> ResponseReturnValue:
    if (file := desk().files.get(ticket)) is None:
        return _upload_page(
            gate, notice=problem(InputError("The file is no longer kept. Upload it again."))
        ), 400
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, secure_filename(f"upload{Path(file.name).suffix[:10]}"))
        path.write_bytes(file.content)
        try:
            result = corrections.reinsert(
                desk().project,
                gate,
                path,
                operator=desk().operator,
                note=note(),
                amend="amend" in request.form,
                also=request.form.getlist("also"),
                as_typed="as_typed" in request.form,
                dry_run=dry_run,
            )
        except QgateError as error:
            desk().files.discard(ticket)
            named = QgateError(str(error).replace(str(path), file.name))
            return _upload_page(gate, notice=problem(named)), status_of(error)
    if not dry_run:
        desk().files.discard(ticket)
    return _upload_page(gate, result=result, ticket=ticket, file_name=file.name)


def _upload_page(gate: str, **values: Any) -> str:
    return page("upload", outline=outline(desk().project, gate), **{"result": None} | values)


def _attachment(file: File) -> ResponseReturnValue:
    return send_file(io.BytesIO(file.content), as_attachment=True, download_name=file.name)
