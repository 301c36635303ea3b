"""Values as they are written in expectations.yml."""

import json

import yaml


def as_yaml(value: object) -> str:
    """The value on one line."""
    shows_all = json.dumps(value, ensure_ascii=False).isprintable()
    listed = yaml.safe_dump(
        [value], default_flow_style=True, sort_keys=False, width=2**31, allow_unicode=shows_all
    )
    # YAML would fold text that has a line break, and JSON is YAML too.
    return listed[1:-2] if listed.count("\n") == 1 else json.dumps(value, ensure_ascii=False)
