"""The code blocks of the manual."""

import re

from support.consumer import REPOSITORY

DOCS = REPOSITORY / "docs"


def blocks(page, languages="sh|sql", heading=None):
    """The text of a page's blocks: all, or those between one heading and the next."""
    text = (DOCS / page).read_text()
    if heading:
        text = re.search(rf"(?ms)^#+ {re.escape(heading)}$(.*?)(?=^##|\Z)", text)[1]
    return re.findall(rf"(?ms)^```(?:{languages})\n(.*?)^```", text)
