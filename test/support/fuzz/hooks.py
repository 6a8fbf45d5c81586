"""Takes Schemathesis's requests past 404 and 400, and adds the values that stores tend to refuse."""

import base64
import json
import os
import random
import re

import schemathesis

# By a field's name, or by "part of the route:name", which wins.
KNOWN = json.loads(os.environ["KNOWN_VALUES"])
chance = random.Random(os.environ["TEST_SEED"])

# Stands for half a surrogate pair until the body is sent, since Schemathesis cannot hold one.
HALF = "\ue000"
TEXTS = ["\0", "a\0b", HALF, "%", "\\", "'", "{x:String}", "\\N", "(", "\t", "\n", " ", "İß", "𠮷" * 64, "__proto__"]
INTEGERS = [0, -1, 2**15, 2**31 - 1, 2**31, 2**32, 2**53 - 1, -(2**53) + 1]
DAYS = ["0000-01-01", "1969-12-31", "1982-01-01", "2106-02-08", "2148-12-31", "2149-06-07", "9999-12-31"]
TIMES = [f"{day}T{time}" for day in DAYS for time in ("00:00:00+23:59", "23:59:59.999999999-23:59")]


def to_json(value):
    return json.dumps(value).replace("\\ue000", "\\ud800").encode()


def forged_page_token():
    def part():
        return chance.choice(chance.choice([TEXTS, INTEGERS, DAYS, TIMES, [None, 0.5, 1e300]]))

    key = part() if chance.random() < 0.5 else [part() for _ in range(chance.randint(2, 4))]
    return base64.urlsafe_b64encode(to_json(key)).decode().rstrip("=")


def awkward(value):
    if isinstance(value, bool) or not isinstance(value, (int, str)):
        return value
    if isinstance(value, int):
        return chance.choice(INTEGERS)
    if re.match(r"\d{4}-\d\d-\d\d", value):
        return chance.choice(DAYS if len(value) == 10 else TIMES)
    return chance.choice(TEXTS)


def known_values(route, name):
    specific = (values for key, values in KNOWN.items() if key.endswith(f":{name}") and key.rsplit(":", 1)[0] in route)
    return next(specific, KNOWN.get(name))


def rewrite(value, route, name=None):
    if isinstance(value, dict):
        return {key: rewrite(item, route, key) for key, item in value.items()}
    if isinstance(value, list):
        return [rewrite(item, route, name) for item in value]
    if name == "page_token":
        return forged_page_token() if chance.random() < 0.6 else ""
    known = known_values(route, name)
    if known and chance.random() < 0.85:
        value = chance.choice(known)
    return awkward(value) if chance.random() < 0.08 else value


@schemathesis.hook
def before_call(context, case, kwargs):
    route = case.operation.label
    kwargs.pop("data", None)
    for name in case.path_parameters or {}:
        known = known_values(route, name)
        if known and chance.random() < 0.9:
            case.path_parameters[name] = chance.choice(known)
    if case.query:
        case.query = rewrite(dict(case.query), route)
    if case.media_type == "application/json" and isinstance(case.body, dict):
        case.body = rewrite(case.body, route)
        kwargs["data"] = to_json(case.body)
    elif isinstance(case.body, dict) and "file" in case.body and chance.random() < 0.7:
        case.body = {**case.body, "file": chance.choice(known_values(route, "file")).encode()}
