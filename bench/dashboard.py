"""How fast each view of the dashboard is answered, over a long ledger and a year of moments."""

import datetime
import http.server
import json
import statistics
import threading
import time
import urllib.parse
import urllib.request
from functools import partial
from typing import Any

from journal import QUESTIONS, WORDS, fill, timed
from scratch import Scratch, cpu_seconds, wait_until

# Routes with their queries, by view.
Requests = dict[str, list[tuple[str, dict[str, object]]]]
ROUNDS = 10
SEARCHES = ["invoice", "the", "payment due", "zzzzqq", "請求", "q7", "file 17"]


def fetch(url: str, token: str) -> bytes:
    request = urllib.request.Request(url, headers={"Authorization": f"Bearer {token}"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        return bytes(response.readline() if "events" in url else response.read())


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


def requests() -> Requests:
    """What the page asks for, by view."""
    days = [datetime.datetime.now().astimezone().date() - datetime.timedelta(back) for back in (1, 100, 360)]
    pages: list[dict[str, object]] = [{}, {"look": "true"}, {"offset": 500}, {"look": "true", "offset": 500}]
    dated: list[dict[str, object]] = [{"day": day} for day in days]
    return {
        "Now": [("status", {}), ("overview", {}), ("events", {})],
        "Files": [*(("papers", page) for page in pages), ("papers/facets", {})],
        "Files, a search": [("papers", {"search": words}) for words in SEARCHES],
        "Files, clutter and history": [("clutter", {}), ("runs", {}), ("filings", {}), ("filings", {"before": 500})],
        "Day": [*((route, day) for route in ("day", "report") for day in dated), ("missions", {})],
        "Day, a week": [("report", {"day": day, "week": "true"}) for day in days],
        "Day, a search by words": [("recall", {"query": words, "words_only": "true", "limit": 20}) for words in WORDS],
        "Day, a search by meaning": [("recall", {"query": words, "limit": 20}) for words in QUESTIONS],
        "Settings": [(route, {}) for route in ("settings", "features", "categories", "jobs")],
    }


def time_requests(url: str, token: str, by_view: Requests) -> bytes:
    """Prints each view's slowest request, and gives the largest answer."""
    largest = b""
    for view, asked in by_view.items():
        urls = [f"{url}/api/{route}?{urllib.parse.urlencode(query)}" for route, query in asked]
        times = {one: [timed(partial(fetch, one, token)) for _ in range(ROUNDS)] for one in urls}
        slowest = max(urls, key=lambda one: statistics.median(times[one]))
        largest = max(largest, *(fetch(one, token) for one in urls), key=len)
        median, worst = statistics.median(times[slowest]) * 1e3, max(map(max, times.values())) * 1e3
        print(f"{view}: the slowest request's median {median:.0f} ms ({slowest[len(url) :]}); worst {worst:.0f} ms")
    return largest


def views(home: Scratch) -> None:
    fill(home, 40_000, 100_000)
    home.run("jobs", "off", "upkeep")
    with home.daemon() as daemon:
        wait_until(lambda: home.status()["running"])
        url, token = home.status()["url"], home.run("token").strip()
        assert json.loads(fetch(f"{url}/api/overview", token))["filed"] == 100_000
        fetch(f"{url}/api/recall?query=qqqzzz", token)
        largest = time_requests(url, token, requests())

        time.sleep(75)
        before = cpu_seconds([daemon])
        time.sleep(20)
        print(f"With the page closed again: {(cpu_seconds([daemon]) - before) * 5:.4f}% of a core")

    (home.inbox / "answer").write_bytes(largest)
    with http.server.HTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=str(home.inbox))) as peer:
        threading.Thread(target=peer.serve_forever, daemon=True).start()
        floor = [timed(partial(fetch, f"http://127.0.0.1:{peer.server_port}/answer", "")) for _ in range(ROUNDS)]
        peer.shutdown()
    print(
        f"Python's http.server, with the largest answer ({len(largest) // 1000} kB) as a file: {statistics.median(floor) * 1e3:.0f} ms"
    )
