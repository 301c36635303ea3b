"""The busy page. A run may hold the warehouse for minutes, and a browser shows nothing while it waits."""

import functools
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait

from flask import copy_current_request_context, request
from flask.typing import ResponseReturnValue

from dbt_qgate.review.desk import page

PATIENCE_SECONDS = 3.0

View = Callable[..., ResponseReturnValue]


def or_busy(view: View) -> View:
    """For a view that only reads. The busy page asks for it again, and stays on screen until it comes."""

    @functools.wraps(view)
    def answer(**values: str) -> ResponseReturnValue:
        if "wait" in request.args or "look" in request.args:  # Asked for twice, a look would be logged twice.
            return view(**values)
        result: Future[ResponseReturnValue] = Future()

        @copy_current_request_context
        def work() -> None:
            try:
                result.set_result(view(**values))
            except Exception as error:
                result.set_exception(error)

        threading.Thread(target=work, daemon=True).start()
        if wait([result], PATIENCE_SECONDS).done:
            return result.result()
        return page("busy"), 503, {"Refresh": f"0; url={request.full_path}&wait=1"}

    return answer
