import json
import os
import shutil
from datetime import datetime, timezone
from http.client import HTTPException
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit
from urllib.request import Request, urlopen

API = os.environ.get("CRAWLBOOK_URL", "http://127.0.0.1:3000").rstrip("/") + "/api/v1/worker/"
HEADERS = {"authorization": "Bearer " + os.environ["CRAWLBOOK_TOKEN"], "content-type": "application/json"}
SEARCH_URL = os.environ["SEARCH_URL"]
MEDIA_DIR = Path(os.environ.get("MEDIA_DIR", "media")).resolve()
FETCH_ERRORS = (OSError, HTTPException, ValueError)


def post(path, body):
    with urlopen(Request(API + path, json.dumps(body).encode(), HEADERS), timeout=60) as reply:
        return json.load(reply)


def now():
    return datetime.now(timezone.utc).isoformat()


def search(query):
    with urlopen(SEARCH_URL + "?" + urlencode({"q": query}), timeout=120) as reply:
        return json.load(reply)


def download(video, asset_key):
    if urlsplit(video["file_url"]).scheme not in ("http", "https"):
        raise ValueError("urlopen would read a local file")
    path = MEDIA_DIR / (quote(asset_key, safe="") + ".mp4")
    with urlopen(video["file_url"], timeout=120) as reply, open(f"{path}.part", "wb") as file:
        shutil.copyfileobj(reply, file)
        if reply.length:
            raise OSError("The download broke off")
    os.replace(f"{path}.part", path)
    return str(path)


def step(candidate, stage, reason_code=None, **rule):
    """Records a step, which rejects if there is a reason to. Tells whether it passed."""
    result = "reject" if reason_code else "pass"
    candidate["steps"].append(dict(stage=stage, result=result, reason_code=reason_code, processed_at=now(), **rule))
    return not reason_code


def crawl(task):
    run = {name: task[name] for name in ("run_id", "package_id", "source_type", "source_id")}
    run.update(started_at=now(), candidates=[])
    try:
        videos = search(task["query_text"])
    except FETCH_ERRORS as error:
        # An empty success would slow the source down.
        error_code = "RATE_LIMITED" if getattr(error, "code", None) == 429 else "SEARCH_FAILED"
        post("reports", dict(run, revision=1, status="failed", error_code=error_code))
        return

    checks = post("assets:check", {"run_id": task["run_id"], "urls": [video["url"] for video in videos]})["items"]
    seen, wanted = set(), []
    for index, (video, known) in enumerate(zip(videos, checks)):
        candidate = {"candidate_id": str(index), "url": video["url"], "title": video["title"], "steps": []}
        run["candidates"].append(candidate)
        key = known["asset_key"]
        is_repeat = key in seen or known["written_by_source"]
        seen.add(key)
        if not step(candidate, "canonicalized", "NOT_A_VIDEO" if not key else "DUPLICATE" if is_repeat else None):
            continue
        fault = "TOO_SHORT" if video["seconds"] < 5 else None
        if step(candidate, "business_passed", fault, rule_id="length", rule_version="1"):
            wanted.append((video, candidate, known))
    post("reports", dict(run, revision=1, status="filtered"))

    for video, candidate, known in wanted:
        post(f"runs/{task['run_id']}/renew", {})
        try:
            candidate["media_ref"] = known["media_ref"] or download(video, known["asset_key"])
        except FETCH_ERRORS:
            step(candidate, "downloaded", "DOWNLOAD_FAILED")
        else:
            step(candidate, "downloaded")
            step(candidate, "asset_written")
    post("reports", dict(run, revision=2, status="succeeded", finished_at=now()))


MEDIA_DIR.mkdir(parents=True, exist_ok=True)
request = {"worker_id": "example-py", "serves": [{"platform": "youtube", "source_type": "query"}]}
while tasks := post("tasks:lease", request)["items"]:
    crawl(tasks[0])
