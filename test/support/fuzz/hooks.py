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

TEXTS = ["\0", "a\0b", "\ud800", "%", "\\", "'", "{x:String}", "\\N", "(", "\t", "\n", " ", "İß", "𠮷" * 64, "__proto__"]
INTEGERS = [0, -1, 2**15, 2**31 - 1, 2**31, 2**32, 2**53 - 1, -(2**53) + 1]
DAYS = ["0000-01-01", "1969-12-31", "1982-01-01", "2106-02-08", "2148-12-31", "2149-06-07", "9999-12-31"]
TIMES = [f"{day}T{time}" for day in DAYS for time in ("00:00:00+23:59", "23:59:59.999999999-23:59")]


def forged_page_token():
    def part():
        return chance.choice(chance.choice([TEXTS, INTEGERS, DAYS, TIMES, [None, 0.5, 1e300]]))

    key = part() if chance.random() < 0.5 else [part() for _ in range(chance.randint(2, 4))]
    return base64.urlsafe_b64encode(json.dumps(key).encode()).decode().rstrip("=")


def awkward(value, is_in_url):
    if isinstance(value, bool) or not isinstance(value, (int, str)):
        return value
    if isinstance(value, int):
        return chance.choice(INTEGERS)
    if re.match(r"\d{4}-\d\d-\d\d", value):
        return chance.choice(DAYS if len(value) == 10 else TIMES)
    # A URL is UTF-8, which cannot spell half a surrogate pair.
    return chance.choice([text for text in TEXTS if not (is_in_url and text == "\ud800")])


def known_values(route, name):
    specific = (values for key, values in KNOWN.items() if key.endswith(f":{name}") and key.rsplit(":", 1)[0] in route)
    return next(specific, KNOWN.get(name))


def rewrite(value, route, name=None, is_in_url=False):
    if isinstance(value, dict):
        return {key: rewrite(item, route, key, is_in_url) for key, item in value.items()}
    if isinstance(value, list):
        return [rewrite(item, route, name, is_in_url) for item in value]
    if name == "page_token":
        return forged_page_token() if chance.random() < 0.6 else ""
    known = known_values(route, name)
    if known and chance.random() < 0.85:
        value = chance.choice(known)
    return awkward(value, is_in_url) if chance.random() < 0.08 else value


@schemathesis.hook
def before_call(context, case, kwargs):
    route = case.operation.label
    for name in case.path_parameters or {}:
        known = known_values(route, name)
        if known and chance.random() < 0.9:
            case.path_parameters[name] = chance.choice(known)
    if case.query:
        case.query = rewrite(dict(case.query), route, is_in_url=True)
    if case.media_type == "application/json":
        case.body = rewrite(case.body, route)
    elif isinstance(case.body, dict) and "file" in case.body and chance.random() < 0.7:
        case.body = {**case.body, "file": chance.choice(known_values(route, "file")).encode()}
