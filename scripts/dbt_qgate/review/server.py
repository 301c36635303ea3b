"""Serves the page, to this computer only."""

import os
import secrets
import socket
from typing import Any

from werkzeug.serving import ThreadedWSGIServer, WSGIRequestHandler

from dbt_qgate.errors import InputError
from dbt_qgate.review.app import create_app
from dbt_qgate.warehouse import Project

_HOST = "127.0.0.1"


class _Unlogged(WSGIRequestHandler):
    def log(self, type: str, message: str, *args: Any) -> None:
        """A request line holds the token, and perhaps a key."""


class ReviewServer(ThreadedWSGIServer):
    url: str
    """With the token: whoever has it acts as the operator."""


def review_server(project: Project, *, operator: str, port: int = 0) -> ReviewServer:
    """A server that listens on `port`, or on a free one. Call its `serve_forever`."""
    token = secrets.token_urlsafe(24)
    app = create_app(project, operator=operator, token=token)
    try:
        listener = socket.create_server((_HOST, port))
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise InputError(f"port {port}: {cause}. Pass another --port, or none.") from None
    with listener:
        with project.session():  # A broken project fails here, and the first page needs no parse.
            pass
        server = ReviewServer(_HOST, port, app, _Unlogged, fd=listener.fileno())
    server.url = f"http://{_HOST}:{server.port}/?token={token}"
    return server
