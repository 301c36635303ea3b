"""The JSON Schema that editors use.

Renew it with `python -m dbt_qgate.expectations.spec.schema > expectations.schema.json`.
"""

import json

from dbt_qgate.expectations.spec.models import COMMON_RULE_SETTINGS, RULE_SETTINGS, Expectations


def schema_text() -> str:
    schema = Expectations.model_json_schema()
    definitions = schema["$defs"]
    definitions["Rule"]["allOf"] = [
        {
            "if": {"properties": {"type": {"const": rule_type}}, "required": ["type"]},
            "then": {
                "required": list(needed),
                "propertyNames": {"enum": [*COMMON_RULE_SETTINGS, *needed, *optional]},
            },
        }
        for rule_type, (needed, optional) in RULE_SETTINGS.items()
    ]
    # The path of a rules file is replaced by its rules before the models see it.
    definitions["Gate"]["properties"]["rules"]["type"] = ["array", "string"]
    for definition in (schema, *definitions.values()):
        for setting in definition["properties"].values():
            setting.pop("title", None)
    return json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}, indent=2)


if __name__ == "__main__":
    print(schema_text())
