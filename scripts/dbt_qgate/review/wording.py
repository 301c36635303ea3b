"""Messages for a person who has no terminal."""

import re

_SENTENCE_END = re.compile(r"(?<=[^.][.?]) +(?=[A-Z-])")
_FOR_A_TERMINAL = re.compile(r"(^| )--[a-z]|: (qgate|dbt|pip) [a-z]")


def plain(message: object) -> str:
    """A message without its sentences about commands and options. It says its cause in the others."""
    text = str(message)
    lines = [
        " ".join(sentence for sentence in _SENTENCE_END.split(line) if not _FOR_A_TERMINAL.search(sentence))
        for line in text.splitlines()
    ]
    if "qgate run " in text:
        lines.append("Ask whoever looks after this gate to run it.")
    return "\n".join(filter(None, lines)) or text
