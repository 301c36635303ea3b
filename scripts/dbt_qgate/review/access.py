"""Who may use the page, and what a browser may do with it."""

import re
import secrets
from typing import Any

from flask import Flask, Response, request

_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]+)?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # Under no-referrer, a form's Origin is null.
    "X-Content-Type-Options": "nosniff",
}


def guard(app: Flask, token: str) -> None:
    """The token travels in each address: a browser would also send a cookie to this host's other ports."""

    @app.url_defaults
    def add_token(_endpoint: str, values: dict[str, Any]) -> None:
        values["token"] = token

    @app.before_request
    def refuse_strangers() -> Response | None:
        host = request.headers.get("Host", "")
        if not _OWN_HOST.fullmatch(host):
            cause = "This page answers only at 127.0.0.1."
        elif request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            cause = "This page takes no request from another site."
        elif not secrets.compare_digest(request.args.get("token", "").encode(), token.encode()):
            cause = "The token is missing, or is that of an earlier start."
        else:
            return None
        return Response(
            f"{cause} Open the address that `qgate review` printed.\n", 403, mimetype="text/plain"
        )

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response
