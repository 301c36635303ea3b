"""A reviewer who races another for the entries of `fct`. As a script, it is the other one."""

import contextlib
import json

from dbt_qgate import api


def work(project, operator, qty, wait_for_the_other):
    """Look at the first two entries, correct them, and then claim all that are left."""
    seen = {id: api.survey(project, "fct", api.Selection(where={"id": id})) for id in ("A0", "A1")}
    wait_for_the_other()
    won = []
    for id, survey in seen.items():
        with contextlib.suppress(api.RefusedError):
            cells = {survey.first[0].entry_id: {"qty": qty}}
            api.correct(project, "fct", cells, operator=operator, as_seen=survey.version)
            won.append(id)
    claims = iter(lambda: api.claim(project, "fct", operator=operator), None)
    return {"won": won, "claimed": [entry.key["id"] for entry in claims]}


if __name__ == "__main__":
    print(json.dumps(work(api.Project(), "second reviewer", "2", lambda: input("ready\n"))))
