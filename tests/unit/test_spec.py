import json
import random
import re
from pathlib import Path

import jsonschema
import pytest
import yaml
from dbt_qgate.errors import InputError
from dbt_qgate.expectations.compiler import gate_spec
from dbt_qgate.expectations.nodes import MAX_BYTES
from dbt_qgate.expectations.spec import load_expectations
from dbt_qgate.expectations.spec.models import RULE_SETTINGS, Expectations
from dbt_qgate.expectations.spec.schema import schema_text

REPOSITORY = Path(__file__).parents[2]

EVERYTHING = """\
gates:
  orders:
    key: [order_id]
    batch: batch_id
    order_by: updated_at
    when_gone: keep
    deleted_when: op = 'D'
    recheck: all
    state_schema: private
    ignore: [_loaded_at]
    keep: [status]
    stamp: loaded_at
    timezone: Europe/Berlin
    max_age_runs: 5
    columns:
      qty: integer
      buyer: {was: customer}
      price: {type: 'decimal(10,2)', decimal_mark: ',', thousands: '.'}
      updated_at: {type: timestamp, formats: ['%Y-%m-%d %H:%M:%S', '%m/%d/%y %H:%M']}
      coupon: &loose {optional: true, missing: [N/A]}
      note: {<<: *loose, type: text}
    rules:
      - {name: id_format, column: order_id, type: regex, pattern: '^ORD-[0-9]{6}$'}
      - {name: qty_range, column: qty, type: range, min: 1, max: 50, examples: {pass: [1], fail: [0, null]}}
      - {name: recent, column: updated_at, type: range, above: '2020-01-01 00:00:00'}
      - {name: status_enum, column: status, type: enum, values: [NEW, PAID], ignore_case: true}
      - {name: has_buyer, column: buyer, type: not_null, when: qty > 1, severity: warn}
      - {name: short_note, column: note, type: length, max: 80, description: Fits the label}
      - {name: email, column: email, type: format, format: email}
      - {name: one_invoice, columns: [invoice, line], type: unique}
      - {name: known_buyer, column: buyer, type: references, to: ref('buyers'), field: id}
      - {name: trust, column: trust, type: score, min: 0.5}
      - {name: total, type: sql, expression: qty * price < 1000, severity: stop}
    stop: {max_ratio: 0.2, min_failed: 5, min_rows: 1, max_deleted: 0.1, rules: {qty_type: {max_ratio: 0.06}}}
    retention: {redact_after_days: 14, delete_after_days: 90}
"""


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "expectations.yml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_expectations(tmp_path)

    return load


def refusal(load, text):
    with pytest.raises(InputError) as error:
        load(text)
    return str(error.value)


def gate(*lines):
    """A gate whose settings start on line 3."""
    return "gates:\n  orders:\n" + "".join(f"    {line}\n" for line in lines)


def test_every_setting_is_read(load):
    orders = load(EVERYTHING)["orders"]
    assert {rule.type for rule in orders.rules} == set(RULE_SETTINGS)
    assert (orders.columns["note"].missing, orders.columns["note"].type) == (["N/A"], "text")
    assert orders.rules[1].examples.fail == ["0", ""]
    assert orders.stop.rules["qty_type"].max_ratio == 0.06


def test_values_stay_as_typed(load):
    words = ["NO", "on", "01234", "1.10", "12:30", "1_000", "2026-01-01", "null", "~", "0x1F"]
    rule = f"{{name: r, column: NO, type: enum, values: [{', '.join(words)}]}}"
    orders = load(gate("columns: {2024: {missing: [NULL]}}", f"rules: [{rule}]"))["orders"]
    assert (orders.rules[0].column, orders.rules[0].values) == ("NO", words)
    assert orders.columns["2024"].missing == ["NULL"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows(load, encoding):
    assert load(EVERYTHING.replace("\n", "\r\n").encode(encoding)) == load(EVERYTHING)


def test_empty_headings_are_empty(load):
    assert load("") == load("# nothing yet\n") == load("gates:\n") == {}
    assert load(gate("columns:", "rules:", "stop:", "batch: null")) == load(gate())


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("kye: [a]", 'gate orders: unknown setting "kye". Did you mean "key"?'),
        ("key:", "key: it is empty"),
        ("key: [a, A]", '"A" is listed twice'),
        ("key: {a: b}", "key: expected a list"),
        ("key: [a]; ignore: [A]", '"A" is part of the key'),
        ("key: [a]; columns: {t: text}; order_by: t", '"t" is text'),
        ("order_by: t", 'Add "key"'),
        ("key: [a]; stamp: a", "Choose a new name"),
        ("key: [a]; key: [b]", '"key" is written twice (first at expectations.yml:3)'),
        ("timezone: Europe/Berlim", 'Did you mean "Europe/Berlin"?'),
        ("when_gone: deleted", 'Did you mean "delete"?'),
        ("deleted_when: op = 'D'", 'Add "key"'),
        ("key: [a]; deleted_when: ' '", "deleted_when: it is empty"),
        ("recheck: -1", "recheck: write all, or a number of batches from 0"),
        ("recheck: none", "recheck: write all, or a number of batches from 0"),
        ("key: [a]; repeats: post", "repeats is for a ledger"),
        ("repeats: yes", "The choices are: skip, post"),
        ("state_schema: db.private", "the schema's name alone"),
        ("stop: {max_deleted: 50}", "(5% is 0.05)"),
        ("columns: {a: {was: A}}", "column a: was: that is its present name"),
        ("key: [b]; columns: {a: {was: b}}", 'still names "b" elsewhere. Write "a" there'),
        ("columns: {a: {was: c}, b: {was: c}}", 'column b: was: "c" has already become "a"'),
        ("columns: {a: {was: b}}; stamp: a", "Choose a new name"),
        ("timezone: ../../x", "IANA name"),
        ("max_age_runs: soon", 'expected a whole number, not "soon"'),
        ("max_age: 2", "max_age: write a whole number from 1 and minutes, hours, days or weeks"),
        ("max_age: 1.5 days", "such as 2 days"),
        ("max_age: 0 days", "such as 2 days"),
        ("max_age: 1 month", "such as 2 days"),
        ("max_age_runs: 3; max_age: 2 days", "Remove one of the two"),
        ("columns: {a: varchar}", 'column a: type: unknown type "varchar"'),
        ("columns: {a: decimal(10,2)}", "Put the type in quotes"),
        ("columns: {a: 'decimal(2,3)'}", "s no greater than p"),
        ("columns: {a: text, A: text}", "declared twice"),
        ("columns: {a: {optinal: true}}", 'Did you mean "optional"?'),
        ("columns: {a: {optional: maybe}}", "expected true or false"),
        ("columns: {a: {formats: ['%Y']}}", "needs the type date or timestamp"),
        ("columns: {a: {type: date, formats: ['%Q']}}", "column a: formats: "),
        ("columns: {a: {type: date, thousands: ','}}", "needs the type integer"),
        ("columns: {a: {type: float, thousands: '.'}}", "same as the decimal mark"),
        ("columns: {a: {type: float, decimal_mark: comma}}", "Write '.' or ','"),
        ("stop: {max_ratio: 5}", "(5% is 0.05)"),
        ("stop: {max_ratio: 5%}", "(5% is 0.05)"),
        ("stop: {max_ratio: nan}", "max_ratio: "),
        ("stop: {min_failed: 0}", "is below 1"),
        ("key: [a]; stop: {rules: {a_typ: {max_ratio: 0.1}}}", 'no reason "a_typ". Did you mean "a_type"?'),
        ("key: [a]; stop: {rules: {a_type: {min_failed: 1}}}", 'needs "max_ratio"'),
        ("stop: {rules: {a: {min_rows: 1}}}", 'unknown setting "min_rows"'),
        ("key: [a]; mask: [A]", '"A" is part of the key, so queues show it and it cannot be masked'),
        ("keep: [a]; mask: a", '"a" is under keep'),
        ("batch: day; mask: [day]", "says where a row came from"),
        ("rules: [{name: low, column: a, type: score, min: 1}]; mask: [a]", "has a score rule"),
        ("retention: {redact_after_days: 1}", '"delete_after_days" is missing'),
        ("rules: absent.yml", 'rules file "absent.yml": there is no such file'),
        ("batch: !x", "Put text that starts with ! in quotes"),
        ("batch: *x", "no anchor &x"),
        ('batch: "a\\0"', "NUL"),
        ('batch: "\\d"', "not valid YAML"),
    ],
)
def test_a_wrong_setting_names_its_line_and_cause(load, settings, cause):
    lines = settings.split("; ")
    first = refusal(load, gate(*lines)).splitlines()[0]
    assert first.startswith(f"expectations.yml:{2 + len(lines)}: ")
    assert cause in first


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("type: range, column: n, mni: 1", 'rule r: unknown setting "mni". Did you mean "min"?'),
        ("type: regexp, column: n", 'Did you mean "regex"?'),
        ("type: not_null, column: n, severity: error", "The choices are: quarantine, warn, stop"),
        ("type: regex, column: n", 'needs "pattern"'),
        ("type: regex, column: t, pattern: '(?=a)'", "pattern: "),
        ("type: regex, column: t, pattern: [0-9]", "in quotes"),
        ("type: not_null, column: n, min: 1", '"min" is not a setting of type not_null'),
        ("type: range, column: n", "at least one of"),
        ("type: range, column: n, min: 1.5", "not a whole number"),
        ("type: range, column: n, max: 9223372036854775808", "not a whole number"),
        ("type: range, column: d, min: 2026-02-30", "not a date"),
        ("type: range, column: d, min: 5", "not a date"),
        ("type: range, column: x, min: 2026-01-01", 'declare "x" as date'),
        ("type: range, column: x, max: 1e999", "not a number"),
        ("type: range, column: t, min: 1", "declared as text"),
        ("type: range, column: n, min: 10, max: 9", "no value lies between"),
        ("type: range, column: n, above: 1, max: 1", "no value lies between"),
        ("type: range, column: n, min: 1, above: 1", "the same side"),
        ("type: length, column: t, min: -1", "whole number of characters"),
        ("type: score, column: x, min: 0, max: 1", "exactly one of"),
        ("type: enum, column: t, values: []", "it is empty"),
        ("type: enum, column: n, values: [1, two]", '"two" is not a value of type integer'),
        ("type: unique", 'either "column" or "columns"'),
        ("type: references, column: n, field: id, to: buyers", "write ref('model')"),
        ("type: references, column: n, field: id, to: ref('orders')", "cannot depend on itself"),
        ("type: sql, expression: n > 1, examples: {pass: [2]}", 'one "column"'),
        ("type: not_null, column: n, examples: {passes: [2]}", 'Did you mean "pass"?'),
    ],
)
def test_a_wrong_rule_names_its_line_and_cause(load, rule, cause):
    message = refusal(
        load, gate("columns: {n: integer, d: date, t: text}", "rules:", f"- {{name: r, {rule}}}")
    )
    assert message.startswith("expectations.yml:5: rule r: ")
    assert cause in message


@pytest.mark.parametrize("name", ["duplicate_key", "malformed_row", "a_type", "A_missing", "first", "'a,b'"])
def test_names_that_are_taken_or_unusable(load, name):
    rules = [f"- {{name: {each}, type: not_null, column: a}}" for each in ("first", name)]
    assert refusal(load, gate("rules:", *rules)).startswith("expectations.yml:5: rule ")


def test_rules_from_a_json_or_yaml_file(load, tmp_path):
    rules = [{"name": "r", "type": "enum", "column": "a", "values": ["😀", "\\ud83d\\ude00"], "when": None}]
    (tmp_path / "r.json").write_text(json.dumps({"rules": rules}, indent="\t"))
    (tmp_path / "r.yml").write_text(yaml.safe_dump({"rules": rules}))
    assert load(gate("rules: r.json")) == load(gate("rules: r.yml"))
    assert load(gate("rules: r.json"))["orders"].rules[0].values == rules[0]["values"]
    (tmp_path / "r.yml").write_text("rules:\n  - name: r\n    type: not_null\n    colum: a\n")
    assert refusal(load, gate("rules: r.yml")).startswith('r.yml:4: rule r: unknown setting "colum"')


def laughs():
    rows = [f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(12)]
    return "\n".join(["a0: &a0 [x]", *rows])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: "#" * (MAX_BYTES + 1), "limit of 2,000,000 bytes"),
        (lambda: "gates: " + "[" * 200, "limit of 16 levels"),
        (laughs, "aliases written out"),
        (lambda: "a: &a x\nb: [" + "*a, " * 5_001 + "]", "limit of 5,000 aliases"),
        (lambda: "a: &a [*a]", "no anchor"),
        (
            lambda: gate("rules:", *(f"- {{name: r{n}, type: unique}}" for n in range(1_001))),
            "limit of 1,000",
        ),
        (lambda: gate("columns:", *(f"  c{n}: text" for n in range(2_001))), "limit of 2,000"),
        (lambda: "gates: {}\n---\ngates: {}", "second YAML document"),
        (lambda: "gates:\n  größe: {}".encode("cp1252"), "expectations.yml:2: not readable text"),
        (lambda: "gates: {my-orders: {}}", "letters, digits and underscores"),
        (lambda: "gates: {a: {}, A: {}}", "another gate has this name"),
        (lambda: "- a", "expected settings"),
    ],
)
def test_limits_and_whole_file_mistakes(load, make, cause):
    assert cause in refusal(load, make())


def test_damaged_files_give_a_located_error_or_a_result(load):
    chance = random.Random(7)
    tokens = re.findall(r"[\w.%]+|\s+|.", EVERYTHING)
    words = [index for index, token in enumerate(tokens) if token[0].isalnum()]
    junk = [
        "",
        "null",
        "[]",
        "{}",
        "[[a]]",
        "{a: b}",
        "-1",
        "1e999",
        "nan",
        "9" * 5000,
        "''",
        "é",
        "\t",
        "\x07",
    ]
    junk += ["*loose", "&x", "<<", "? ", "!!int 1", "'('", "'%'", "0001-01-01T00:00+01:00", '"\\ud800"']
    loaded = 0
    for _ in range(1_000):
        damaged = list(tokens)
        for _ in range(chance.randint(1, 2)):
            index = chance.choice(words) if chance.random() < 0.8 else chance.randrange(len(tokens))
            damaged[index] = chance.choice(junk) if chance.random() < 0.5 else tokens[chance.choice(words)]
        try:
            gates = load("".join(damaged))
        except InputError as error:
            assert re.match(r"expectations\.yml:\d+: \S", str(error))
        else:
            loaded += all(json.dumps(gate_spec(name, each)) for name, each in gates.items())
    assert 50 < loaded < 950


def test_the_published_schema_is_current():
    committed = (REPOSITORY / "expectations.schema.json").read_text()
    assert json.loads(committed) == json.loads(schema_text()), "see spec/schema.py to renew it"


def test_the_schema_tells_right_from_wrong():
    validator = jsonschema.Draft202012Validator(json.loads(schema_text()))
    validator.validate(yaml.safe_load(EVERYTHING))
    validator.validate(yaml.safe_load(gate("key: id", "rules: rules.yml", "recheck: 0", "max_age: 2 days")))
    for right, wrong in [("keep:", "keeep:"), ("min: 0.5", "pattern: a"), ("qty: integer", "qty: int")]:
        assert not validator.is_valid(yaml.safe_load(EVERYTHING.replace(right, wrong)))


def test_the_reference_names_every_setting_and_its_examples_load(load):
    page = (REPOSITORY / "docs" / "expectations.md").read_text()
    definitions = Expectations.model_json_schema()["$defs"].values()
    settings = {name for definition in definitions for name in definition["properties"]}
    assert [name for name in settings | set(RULE_SETTINGS) if f"`{name}`" not in page] == []
    examples = re.findall(r"```yaml\n(gates:.*?)```", page, re.DOTALL)
    assert examples and all(load(example) for example in examples)
