"""The review page: forms and templates over the functions that the commands call."""

from importlib.util import find_spec

from dbt_qgate.errors import InputError

if find_spec("flask") is None:
    raise InputError("the review page needs the extra dbt-qgate[review]. Add it with: pip install flask")

from dbt_qgate.review.app import create_app
from dbt_qgate.review.server import ReviewServer, review_server

__all__ = ["ReviewServer", "create_app", "review_server"]
