"""From expectations.yml to checked gates."""

from pathlib import Path

from pydantic import ValidationError

from dbt_qgate.expectations.document import Document, read_document
from dbt_qgate.expectations.spec.checks import gate_problems, repeats
from dbt_qgate.expectations.spec.models import Expectations, Gate
from dbt_qgate.expectations.spec.problems import MAX_SHOWN, Problem, as_error, from_pydantic


def load_expectations(project_dir: Path) -> dict[str, Gate]:
    """The project's gates by name. Raises InputError with the file, line and cause of each mistake."""
    return check_document(read_document(project_dir))


def check_document(document: Document) -> dict[str, Gate]:
    try:
        gates = Expectations.model_validate(document.data).gates
    except ValidationError as invalid:
        errors = invalid.errors(include_url=False)
        raise as_error(
            document, [from_pydantic(error) for error in errors[:MAX_SHOWN]], len(errors)
        ) from None
    problems = [Problem(["gates", name], "another gate has this name") for _, name in repeats(gates)]
    for name, gate in gates.items():
        problems += [Problem(["gates", name, *at], cause) for at, cause in gate_problems(name, gate)]
    if problems:
        raise as_error(document, problems, len(problems))
    return gates
