"""Sends heartbeats through ActivityWatch's own client, as its editor and browser watchers do: aw_watcher.py PORT"""

import sys
from datetime import UTC, datetime, timedelta

from aw_client import ActivityWatchClient
from aw_core.models import Event

client = ActivityWatchClient("aw-watcher-vim", port=sys.argv[1])
assert client.get_info()["hostname"]
now = datetime.now(UTC)


def send(bucket, kind, seconds_ago, **data):
    client.create_bucket(bucket, kind)
    for ago in seconds_ago:
        client.heartbeat(bucket, Event(timestamp=now - timedelta(seconds=ago), data=data), pulsetime=30)


editor = ("aw-watcher-vim_barn", "app.editor.activity")
send(*editor, [400, 380, 360], file="/srv/alder/totals.rs", project="/srv/alder", language="rust")
send(*editor, [300, 290], file="/srv/alder/totals.rs", project="/srv/alder", language="rust")
browser = ("aw-watcher-web-firefox_barn", "web.tab.current")
send(*browser, [200, 180, 155], url="https://sea.example/?token=lyrebird", title="Tides", incognito=False)
send(*browser, [140, 120], url="https://gifts.example/", title="Quoll", incognito=True)
send(*browser, [100, 80], url="https://bank.example/", title="Wombat", incognito=False)
