import asyncio
import json
import os
import urllib.request
from datetime import datetime, timezone
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote, urlencode

import scrapy
from scrapy import signals
from scrapy.pipelines.files import FilesPipeline
from scrapy.spidermiddlewares.httperror import HttpError

API = os.environ.get("CRAWLBOOK_URL", "http://127.0.0.1:3000").rstrip("/") + "/api/v1/worker/"
HEADERS = {"authorization": "Bearer " + os.environ["CRAWLBOOK_TOKEN"], "content-type": "application/json"}
SEARCH_URL = os.environ["SEARCH_URL"]
MEDIA_DIR = Path(os.environ.get("MEDIA_DIR", "media")).resolve()


async def post(path, body):
    """Goes around the downloader, so that a renewal never queues behind downloads."""

    def send():
        request = urllib.request.Request(API + path, json.dumps(body).encode(), HEADERS)
        try:
            with urllib.request.urlopen(request, timeout=60) as reply:
                return json.load(reply)
        except HTTPError as error:
            error.msg = error.read().decode()  # The answer names the cause.
            raise

    return await asyncio.to_thread(send)


def now():
    return datetime.now(timezone.utc).isoformat()


def step(stage, reason_code=None):
    """A step, which rejects if there is a reason to."""
    return dict(stage=stage, result="reject" if reason_code else "pass", reason_code=reason_code, processed_at=now())


class Run:
    """A leased task, and its report so far."""

    def __init__(self, task):
        self.id, self.task = task["run_id"], task
        self.report = {name: task[name] for name in ("run_id", "package_id", "source_type", "source_id")}
        self.report.update(revision=1, status="succeeded", started_at=now(), candidates=[])

    def fail(self, error_code, error):
        if self.report["status"] != "failed":
            self.report.update(status="failed", error_code=error_code, error_message=str(error))

    async def add(self, listing):
        """Makes a candidate of each listed video, and returns as items those that are new to the source."""
        listing = listing[: self.task["rules"]["listing_limit"]]
        checks = await post("assets:check", {"run_id": self.id, "urls": [video["url"] for video in listing]})
        seen, items = set(), []
        for index, (video, known) in enumerate(zip(listing, checks["items"])):
            candidate = dict(video, candidate_id=str(index), steps=[])
            links = {name: candidate.pop(name, None) for name in ("file_url", "details_url")}
            self.report["candidates"].append(candidate)
            if known["is_blocked"]:
                candidate["steps"].append(step("canonicalized", "BLOCKED"))
            elif known["asset_key"] and (known["asset_key"] in seen or known["written_by_source"]):
                candidate["steps"].append(step("canonicalized", "DUPLICATE"))
            else:
                items.append(dict(known, run_id=self.id, candidate=candidate, **links))
            seen.add(known["asset_key"])
        return items

    async def judge(self, items, is_complete=False):
        """Gives the items their steps, and returns their results."""
        results = []
        for start in range(0, len(items), 200):
            batch = [item["candidate"] for item in items[start : start + 200]]
            body = {"run_id": self.id, "candidates": [dict(known, is_complete=is_complete) for known in batch]}
            for candidate, verdict in zip(batch, (await post("rules:judge", body))["items"]):
                candidate["steps"] = verdict["steps"]
                results.append(verdict["result"])
        return results

    async def send(self):
        try:
            await post("reports", dict(self.report, finished_at=now()))
        except HTTPError as error:
            if error.code not in (400, 413):
                raise
            # One malformed candidate refuses the report, and nobody would learn why.
            self.fail("CRAWLER_ERROR", error)
            await post("reports", dict(self.report, finished_at=now(), candidates=None))


class RunReporter:
    """An extension that renews the leases of `spider.runs`, and reports each run when the spider closes."""

    @classmethod
    def from_crawler(cls, crawler):
        extension = cls()
        for name in ("spider_opened", "spider_error", "item_error", "spider_closed"):
            crawler.signals.connect(getattr(extension, name), getattr(signals, name))
        return extension

    async def spider_opened(self, spider):
        self.renewing = asyncio.create_task(self.keep_renewing(spider))

    async def keep_renewing(self, spider):
        while True:
            await asyncio.sleep(spider.settings.getint("CRAWLBOOK_LEASE_SECONDS") / 3)
            for run in list(spider.runs.values()):
                try:
                    await post(f"runs/{run.id}/renew", {})
                except Exception as error:
                    spider.logger.warning("Cannot renew %s: %s", run.id, error)
                    if isinstance(error, HTTPError) and error.code == 409:
                        run.fail("LEASE_LOST", error)

    def spider_error(self, failure, response):
        response.cb_kwargs["run"].fail("CRAWLER_ERROR", f"{failure.type.__name__}: {failure.value}")

    def item_error(self, item, spider, failure):
        spider.runs[item["run_id"]].fail("CRAWLER_ERROR", f"{failure.type.__name__}: {failure.value}")

    async def spider_closed(self, spider, reason):
        self.renewing.cancel()
        for run in spider.runs.values():
            try:
                if reason != "finished" and run.report["status"] != "failed":
                    # Before the report, which would otherwise use up a retry.
                    await post(f"runs/{run.id}/release", {})
                    run.fail("WORKER_STOPPED", reason)
                await run.send()
            except Exception:
                spider.logger.exception("Cannot report %s. It is retried when its lease runs out", run.id)


class VideoPipeline(FilesPipeline):
    """Downloads what the library lacks, and records how that went."""

    def get_media_requests(self, item, info):
        return [] if item["media_ref"] else [scrapy.Request(item["file_url"])]

    def file_path(self, request, response=None, info=None, *, item=None):
        return quote(item["asset_key"], safe="") + ".mp4"

    def item_completed(self, results, item, info):
        candidate = item["candidate"]
        candidate["media_ref"] = item["media_ref"]
        for is_stored, file in results:
            if not is_stored:
                candidate["steps"].append(step("downloaded", "DOWNLOAD_FAILED"))
                return item
            path = MEDIA_DIR / file["path"]
            candidate.update(media_ref=str(path), media_bytes=path.stat().st_size)
        candidate["steps"] += [step("downloaded"), step("asset_written")]
        return item


class VideoSpider(scrapy.Spider):
    name = "videos"
    custom_settings = {
        "CRAWLBOOK_TASKS": 10,
        "CRAWLBOOK_LEASE_SECONDS": 600,
        "EXTENSIONS": {RunReporter: 0},
        "ITEM_PIPELINES": {VideoPipeline: 0},
        "FILES_STORE": str(MEDIA_DIR),
        # A file that the library does not know of may be half written.
        "FILES_EXPIRES": 0,
        "MEDIA_ALLOW_REDIRECTS": True,
        "DOWNLOAD_VERIFY_CERTIFICATES": True,
        # An address in a listing must not read a local file.
        "DOWNLOAD_HANDLERS": {"file": None, "data": None, "ftp": None, "s3": None},
        # Each of these two listens on a port, and runs the code that it is sent.
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        # A cookie with a domain makes tldextract download the public suffix list.
        "COOKIES_ENABLED": False,
    }

    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.runs = {}

    async def start(self):
        request = {
            "worker_id": "example-scrapy",
            "serves": [{"platform": "youtube", "source_type": "query"}],
            "limit": self.settings.getint("CRAWLBOOK_TASKS"),
            "lease_seconds": self.settings.getint("CRAWLBOOK_LEASE_SECONDS"),
        }
        self.runs = {task["run_id"]: Run(task) for task in (await post("tasks:lease", request))["items"]}
        for run in self.runs.values():
            url = SEARCH_URL + "?" + urlencode({"q": run.task["query_text"]})
            yield scrapy.Request(url, self.parse, errback=self.on_failure, cb_kwargs={"run": run}, dont_filter=True)

    async def parse(self, response, run):
        items = await run.add(response.json())
        for item, result in zip(items, await run.judge(items)):
            if result == "needs_details" and item["details_url"]:
                yield response.follow(
                    item["details_url"],
                    self.parse_details,
                    errback=self.on_failure,
                    cb_kwargs={"run": run, "item": item},
                    meta={"handle_httpstatus_list": [404]},
                    dont_filter=True,
                )
                continue
            if result == "needs_details":
                [result] = await run.judge([item], is_complete=True)
            if result == "pass":
                yield item

    async def parse_details(self, response, run, item):
        if response.status != 404:
            item["candidate"].update({name: value for name, value in response.json().items() if value is not None})
        if await run.judge([item], is_complete=True) == ["pass"]:
            yield item

    def on_failure(self, failure):
        # An empty success would slow the source down.
        status = failure.value.response.status if failure.check(HttpError) else None
        cause = f"{failure.request.url} answered {status}" if status else repr(failure.value)
        failure.request.cb_kwargs["run"].fail("RATE_LIMITED" if status == 429 else "SEARCH_FAILED", cause)
