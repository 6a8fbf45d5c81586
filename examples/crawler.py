import json
import os
import shutil
from datetime import datetime, timezone
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote, urlencode, urlsplit
from urllib.request import Request, urlopen

API = os.environ.get("CRAWLBOOK_URL", "http://127.0.0.1:3000").rstrip("/") + "/api/v1/worker/"
HEADERS = {"authorization": "Bearer " + os.environ["CRAWLBOOK_TOKEN"], "content-type": "application/json"}
SEARCH_URL = os.environ["SEARCH_URL"]
MEDIA_DIR = Path(os.environ.get("MEDIA_DIR", "media")).resolve()
FETCH_ERRORS = (OSError, HTTPException, ValueError)


def post(path, body):
    try:
        with urlopen(Request(API + path, json.dumps(body).encode(), HEADERS), timeout=60) as reply:
            return json.load(reply)
    except HTTPError as error:
        error.msg = error.read().decode()  # The answer names the cause.
        raise


def now():
    return datetime.now(timezone.utc).isoformat()


def get(url):
    if urlsplit(url).scheme not in ("http", "https"):
        raise ValueError("urlopen would read a local file")
    return urlopen(url, timeout=120)


def search(query):
    with get(SEARCH_URL + "?" + urlencode({"q": query})) as reply:
        return json.load(reply)


def read_details(url):
    try:
        with get(url) as reply:
            return {name: value for name, value in json.load(reply).items() if value is not None}
    except HTTPError as error:
        if error.code != 404:
            raise
        return {}


def download(url, asset_key):
    path = MEDIA_DIR / (quote(asset_key, safe="") + ".mp4")
    with get(url) as reply, open(f"{path}.part", "wb") as file:
        shutil.copyfileobj(reply, file)
        if reply.length:
            raise OSError("The download broke off")
    os.replace(f"{path}.part", path)
    return {"media_ref": str(path), "media_bytes": path.stat().st_size}


def step(stage, reason_code=None):
    """A step, which rejects if there is a reason to."""
    return dict(stage=stage, result="reject" if reason_code else "pass", reason_code=reason_code, processed_at=now())


def judge(run_id, candidates):
    for start in range(0, len(candidates), 200):
        yield from post("rules:judge", {"run_id": run_id, "candidates": candidates[start : start + 200]})["items"]


def screen(run, videos):
    """Adds the videos to the run with their steps, and returns those to download."""
    run_id, seen, fresh, wanted = run["run_id"], set(), [], []
    checks = post("assets:check", {"run_id": run_id, "urls": [video["url"] for video in videos]})["items"]
    for index, (video, known) in enumerate(zip(videos, checks)):
        candidate = {name: value for name, value in video.items() if name not in ("file_url", "details_url")}
        candidate.update(candidate_id=str(index), steps=[])
        run["candidates"].append(candidate)
        if known["is_blocked"]:
            candidate["steps"].append(step("canonicalized", "BLOCKED"))
        elif known["asset_key"] and (known["asset_key"] in seen or known["written_by_source"]):
            candidate["steps"].append(step("canonicalized", "DUPLICATE"))
        else:
            fresh.append((video, candidate, known))
        seen.add(known["asset_key"])

    verdicts = judge(run_id, [candidate for _, candidate, _ in fresh])
    for (video, candidate, known), verdict in zip(fresh, verdicts):
        if verdict["result"] == "needs_details":
            post(f"runs/{run_id}/renew", {})
            if video.get("details_url"):
                candidate.update(read_details(video["details_url"]))
            [verdict] = judge(run_id, [dict(candidate, is_complete=True)])
        candidate["steps"] = verdict["steps"]
        if verdict["result"] == "pass":
            wanted.append((video, candidate, known))
    return wanted


def crawl(task):
    run = {name: task[name] for name in ("run_id", "package_id", "source_type", "source_id")}
    run.update(started_at=now(), candidates=[])
    try:
        wanted = screen(run, search(task["query_text"])[: task["rules"]["listing_limit"]])
    except FETCH_ERRORS as error:
        # An empty success would slow the source down.
        error_code = "RATE_LIMITED" if getattr(error, "code", None) == 429 else "SEARCH_FAILED"
        failure = dict(status="failed", error_code=error_code, error_message=str(error), candidates=None)
        post("reports", dict(run, revision=1, **failure))
        return
    post("reports", dict(run, revision=1, status="filtered"))

    for video, candidate, known in wanted:
        post(f"runs/{task['run_id']}/renew", {})
        candidate["media_ref"] = known["media_ref"]
        try:
            if not known["media_ref"]:
                candidate.update(download(video["file_url"], known["asset_key"]))
        except FETCH_ERRORS:
            candidate["steps"].append(step("downloaded", "DOWNLOAD_FAILED"))
        else:
            candidate["steps"] += [step("downloaded"), step("asset_written")]
    post("reports", dict(run, revision=2, status="succeeded", finished_at=now()))


MEDIA_DIR.mkdir(parents=True, exist_ok=True)
request = {"worker_id": "example-py", "serves": [{"platform": "youtube", "source_type": "query"}]}
while tasks := post("tasks:lease", request)["items"]:
    crawl(tasks[0])
