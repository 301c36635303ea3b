"""The settings of expectations.yml. Enum values, bounds, examples and missing words stay text, as typed."""

import re
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    WithJsonSchema,
    model_validator,
)

from dbt_qgate.expectations.document import BareNull

MAX_GATES = 1_000
MAX_COLUMNS = 2_000
MAX_RULES = 1_000
MAX_VALUES = 10_000
MAX_DECIMAL_PRECISION = 38

PLAIN_TYPES = ("text", "integer", "float", "boolean", "date", "timestamp")
DECIMAL_TYPE = r"decimal\( *([0-9]{1,3}) *, *([0-9]{1,3}) *\)"
SECONDS_IN = {"minute": 60, "hour": 3_600, "day": 86_400, "week": 604_800}
TIME_SPAN = rf"([1-9][0-9]{{0,5}}) *({'|'.join(SECONDS_IN)})s?"

# Each rule type's own settings: those that it needs, and those that it may have.
RULE_SETTINGS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "regex": (("column", "pattern"), ("forbid",)),
    "range": (("column",), ("min", "max", "above", "below")),
    "enum": (("column", "values"), ("forbid", "ignore_case")),
    "not_null": (("column",), ()),
    "length": (("column",), ("min", "max")),
    "format": (("column", "format"), ()),
    "unique": ((), ("column", "columns")),
    "references": (("column", "to", "field"), ()),
    "score": (("column",), ("min", "max")),
    "sql": (("expression",), ("column",)),
}
COMMON_RULE_SETTINGS = ("name", "type", "description", "when", "examples", "severity")

_HEADINGS = ("gates", "columns", "rules")
_QUOTED = r"""\s*(?:'([^'\\]+)'|"([^"\\]+)")\s*"""
_RELATION = re.compile(rf"\s*(ref|source)\s*\({_QUOTED}(?:,{_QUOTED})?\)\s*")


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it is empty")
    return text


def _rule_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,99}", name):
        raise ValueError("a rule's name is at most 100 letters, digits, underscores, dots and hyphens")
    return name


def _schema_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_]{1,63}", name):
        raise ValueError("write the schema's name alone, in at most 63 letters, digits and underscores")
    return name


def _all_or_count(value: Any) -> Any:
    if value == "all":
        return None
    if not re.fullmatch(r"[0-9]{1,15}", str(value)):
        raise ValueError("write all, or a number of batches from 0")
    return value


def _time_span(text: str) -> str:
    if not (match := re.fullmatch(TIME_SPAN, text.strip().lower())):
        raise ValueError("write a whole number from 1 and minutes, hours, days or weeks, such as 2 days")
    return f"{match[1]} {match[2]}{'' if match[1] == '1' else 's'}"


def _column_type(text: str) -> str:
    name = text.strip().lower()
    if name in PLAIN_TYPES:
        return name
    if re.fullmatch(r"decimal\( *[0-9]+", name):
        raise ValueError("a comma ends a value inside { }. Put the type in quotes: 'decimal(10,2)'")
    if not (match := re.fullmatch(DECIMAL_TYPE, name)):
        raise ValueError(f'unknown type "{text}". The types are {", ".join(PLAIN_TYPES)} and decimal(p,s)')
    precision, scale = int(match[1]), int(match[2])
    if not 1 <= precision <= MAX_DECIMAL_PRECISION or scale > precision:
        raise ValueError(f"decimal(p,s) needs p from 1 to {MAX_DECIMAL_PRECISION}, and s no greater than p")
    return f"decimal({precision},{scale})"


def parse_relation(text: str) -> dict[str, list[str]]:
    """Turn `ref('a')` into `{'ref': ['a']}`, and `source('a', 'b')` into `{'source': ['a', 'b']}`."""
    match = _RELATION.fullmatch(text)
    names = [name for name in match.groups()[1:] if name] if match else []
    if not match or (match[1] == "source" and len(names) != 2):
        raise ValueError("write ref('model'), ref('package', 'model') or source('source', 'table')")
    return {match[1]: names}


def _relation(text: str) -> str:
    parse_relation(text)
    return text


def _one_or_more(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


# Editors read YAML with its usual types, so the schema admits the numbers and booleans that we keep as text.
_SCALAR = ["string", "number", "boolean"]
AsTyped = Annotated[str, WithJsonSchema({"type": [*_SCALAR, "null"]})]
Text = Annotated[str, AfterValidator(_not_blank), WithJsonSchema({"type": _SCALAR})]
Names = Annotated[
    list[Text],
    Field(max_length=MAX_COLUMNS),
    BeforeValidator(_one_or_more, json_schema_input_type=list[Text] | Text),
]
Values = Annotated[list[AsTyped], Field(max_length=MAX_VALUES)]
ExampleValues = Annotated[
    list[Annotated[AsTyped, BeforeValidator(lambda value: "" if isinstance(value, BareNull) else value)]],
    Field(max_length=MAX_VALUES),
]
ColumnType = Annotated[
    str,
    AfterValidator(_column_type),
    WithJsonSchema({"anyOf": [{"enum": list(PLAIN_TYPES)}, {"type": "string", "pattern": DECIMAL_TYPE}]}),
]
TimeSpan = Annotated[
    str, AfterValidator(_time_span), WithJsonSchema({"type": "string", "pattern": f"^{TIME_SPAN}$"})
]
Ratio = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]
Count = Annotated[int, Field(ge=0, le=10**15)]
PositiveCount = Annotated[int, Field(ge=1, le=10**15)]
AllOrCount = Annotated[
    Count | None, BeforeValidator(_all_or_count, json_schema_input_type=Count | Literal["all"] | None)
]
Days = Annotated[int, Field(ge=0, le=36_500)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _without_unset(cls, data: Any) -> Any:
        """`null` leaves a setting out, and so does a heading with nothing under it."""
        if data is None or data == "":
            return {}
        if not isinstance(data, dict):
            return data
        return {
            name: value
            for name, value in data.items()
            if name not in cls.model_fields or not (value is None or (value == "" and name in _HEADINGS))
        }


class Column(Settings):
    """How a column's values are read."""

    type: ColumnType | None = None
    """The type to convert to. Without one, values pass through as they are."""
    optional: bool = False
    """Whether the value may be missing."""
    missing: Values = []
    """Words that mean "no value", besides NULL and blank text."""
    formats: Annotated[Names, Field(max_length=20)] = []
    """Spellings of a date or timestamp, such as '%d.%m.%Y'. The default is ISO 8601."""
    decimal_mark: Literal[".", ","] | None = None
    """The mark before the decimals of a number. The default is a point."""
    thousands: Literal[",", ".", " ", "'", "\u00a0", "\u202f", "\u2019"] | None = None
    """The mark between groups of three digits."""
    was: Text | None = None
    """The column's name before it was renamed. Facts, entries and corrections follow it."""

    @property
    def kind(self) -> str | None:
        """The type without its precision and scale."""
        return self.type and self.type.partition("(")[0]


class Examples(Settings):
    """Values that `dbt test` judges, to prove that the rule means what you think."""

    pass_: ExampleValues = Field(default=[], alias="pass")
    """Values that must pass."""
    fail: ExampleValues = []
    """Values that must fail."""


class Rule(Settings):
    """A condition that each row must meet."""

    name: Annotated[str, AfterValidator(_rule_name)]
    """The reason recorded for a row that fails."""
    type: Literal[
        "regex", "range", "enum", "not_null", "length", "format", "unique", "references", "score", "sql"
    ]
    """What the rule checks."""
    column: Text | None = None
    """The column that it checks."""
    description: str | None = None
    """What the rule is for, shown to those who review rows."""
    when: Text | None = None
    """A SQL condition. The rule applies only to rows for which it is true."""
    examples: Examples | None = None
    severity: Literal["quarantine", "warn", "stop"] = "quarantine"
    """What a failing row does: go to quarantine, load and be counted, or stop its batch."""
    pattern: Annotated[str, Field(min_length=1)] | None = None
    """regex: the pattern to look for."""
    forbid: bool = False
    """regex, enum: fail on a match instead."""
    min: Text | None = None
    """range, length, score: the least value allowed."""
    max: Text | None = None
    """range, length, score: the greatest value allowed."""
    above: Text | None = None
    """range: the value must be greater than this."""
    below: Text | None = None
    """range: the value must be less than this."""
    values: Annotated[Values, Field(min_length=1)] | None = None
    """enum: the values, exactly as typed."""
    ignore_case: bool = False
    """enum: compare without regard to case."""
    format: Literal["email", "url", "uuid", "ipv4"] | None = None
    """format: the form that the value must have."""
    columns: Annotated[Names, Field(min_length=1)] | None = None
    """unique: columns that are unique together."""
    to: Annotated[str, AfterValidator(_relation)] | None = None
    """references: the parent table, as ref('model') or source('source', 'table')."""
    field: Text | None = None
    """references: the parent's column."""
    expression: Text | None = None
    """sql: an expression over converted values that must be true."""

    @property
    def relation(self) -> dict[str, list[str]] | None:
        """`to`, as `{'ref': [...]}` or `{'source': [...]}`."""
        return parse_relation(self.to) if self.to else None


class Limit(Settings):
    """When too many rows fail."""

    max_ratio: Ratio | None = None
    """Stop when a greater share of a batch's rows fail: 0.05 is 5%."""
    min_failed: PositiveCount | None = None
    """Stop only when at least this many rows fail."""
    usual_ratio: Ratio | None = None
    """The usual share, written by `qgate thresholds` so that status can report drift."""


class Stop(Limit):
    """When a whole batch is stopped."""

    min_rows: Count | None = None
    """Stop a batch that has fewer rows."""
    max_deleted: Ratio = 0.5
    """Stop a run that would shrink the fact table by a greater share."""
    rules: dict[str, Limit] = {}
    """Limits for single reasons."""


class Retention(Settings):
    """When quarantined rows are erased."""

    redact_after_days: Days
    """Erase an entry's raw row this many days after it arrived."""
    delete_after_days: Days
    """Delete an entry this many days after it closed."""


def _column(value: Any) -> Any:
    return {"type": value} if value and isinstance(value, str) else value


class Gate(Settings):
    """The expectations of one dbt model. Its name is its key under `gates`."""

    key: Names = []
    """The natural key. A gate without one is a ledger."""
    batch: Text | None = None
    """The column that names a row's delivery. The default is `_batch`, if there is one."""
    order_by: Text | None = None
    """The column that says which version of a key is the newer. Never text."""
    when_gone: Literal["delete", "keep"] | None = None
    """What becomes of a fact that the model no longer selects. Without it, such a run fails and asks."""
    deleted_when: Text | None = None
    """A SQL condition, over converted values, that marks a row as the deletion of its key."""
    recheck: AllOrCount = None
    """How many of the latest batches are compared with the source for edits in place. The default is all."""
    repeats: Literal["skip", "post"] | None = None
    """In a ledger: whether a line identical to one of another batch was sent again, or happened again."""
    ignore: Names = []
    """Columns that are not part of a row's content."""
    keep: Names = []
    """Columns that may be shown in queues and reports, and that outlive an erased row."""
    mask: Names = []
    """Columns that are shown as a fixed mark wherever a held row is shown or exported."""
    stamp: Text | None = None
    """A column to add to the fact table, holding the time at which each row was loaded."""
    state_schema: Annotated[str, AfterValidator(_schema_name)] | None = None
    """The schema of the gate's state. The default is the model's schema, followed by _qgate."""
    timezone: Text = "UTC"
    """The IANA time zone in which times are shown."""
    max_age_runs: Count = 3
    """The quarantine is stale once something has been open for more runs than this."""
    max_age: TimeSpan | None = None
    """In place of max_age_runs: a time, such as 2 days, in minutes, hours, days or weeks."""
    columns: dict[
        Text, Annotated[Column, BeforeValidator(_column, json_schema_input_type=Column | ColumnType | None)]
    ] = Field(default={}, max_length=MAX_COLUMNS)
    """Each column's type, or its settings. Undeclared columns pass through as they are."""
    rules: list[Rule] = Field(default=[], max_length=MAX_RULES)
    """The rules, or the path of a YAML or JSON file that holds `rules`."""
    stop: Stop = Stop()
    retention: Retention | None = None

    @property
    def max_age_seconds(self) -> int | None:
        if self.max_age is None:
            return None
        count, unit = self.max_age.split()
        return int(count) * SECONDS_IN[unit.removesuffix("s")]

    @property
    def declared(self) -> dict[str, Column]:
        """`columns`, without those that only say what they were called."""
        return {name: column for name, column in self.columns.items() if column.model_fields_set != {"was"}}

    @property
    def renamed(self) -> dict[str, str]:
        """The old name of each renamed column."""
        return {name: column.was for name, column in self.columns.items() if column.was}

    @property
    def judged_columns(self) -> list[str]:
        ruled = [name for rule in self.rules for name in [rule.column, *(rule.columns or [])]]
        return [name for name in [*self.key, *self.declared, *ruled, self.order_by] if name]

    def column(self, name: str) -> Column:
        """A column's declaration, whatever the case of its name; an empty one if it has none."""
        return next((column for key, column in self.columns.items() if key.lower() == name.lower()), Column())


class Expectations(Settings):
    """The gates of a dbt project."""

    gates: dict[str, Gate] = Field(default={}, max_length=MAX_GATES)
    """One gate for each dbt model, under the model's name."""
