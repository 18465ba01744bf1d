"""How fast 20,000 documents and a year of journal are searched and asked about."""

import json
import subprocess
import urllib.parse
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from dashboard import fetch
from journal import QUESTIONS, WORDS, fill, timed
from scratch import Scratch, descendants, megabytes, spread, wait_until

DESCRIPTIONS = [*QUESTIONS, "letter about the rent", "electricty invoce", "train ticket to Hamburg", "error"]
ASKED = [
    "How much was the Zbarbarbar invoice?",
    "How much did I spend in 2024?",
    "What is my customer number at Zdelfenbar?",
    "How long is the notice period in my lease?",
    "Wann geht mein Flug nach Lissabon?",
    "What did I do yesterday afternoon?",
    "How long was I in Firefox last week?",
    "Where did I see connection refused?",
]
BURST = 60


def ask(url: str, token: str, question: str, conversation: str) -> None:
    body = json.dumps({"text": question, "conversation": conversation, "quiet": True}).encode()
    request = urllib.request.Request(f"{url}/api/chat", body, {"Authorization": f"Bearer {token}"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        assert json.load(response)["note"] is None


def costs(home: Scratch) -> None:
    fill(home, 40_000, 20_000, 20_000)
    home.use_answer_models()
    for job in ["upkeep", "backup"]:
        home.run("jobs", "off", job)
    home.run("ask", ASKED[3])
    cold = [timed(partial(home.run, "ask", "-c", f"cold {n}", question)) for n, question in enumerate(ASKED * 2)]
    print(f"An answer from cold, as a whole command: {spread(cold)}")
    grep = [["grep", "-rilF", words.strip('"'), str(home.folder / "Downloads")] for words in WORDS]
    grepped = [timed(partial(subprocess.run, command, capture_output=True)) for command in grep]
    print(f"grep over the documents alone: {spread(grepped)}")

    with home.daemon() as daemon:
        wait_until(lambda: home.status()["running"])
        url, token = home.status()["url"], home.run("token").strip()

        def search(query: str, words_only: str = "false") -> float:
            asked = urllib.parse.urlencode({"query": query, "words_only": words_only})
            return timed(partial(fetch, f"{url}/api/recall?{asked}", token))

        ask(url, token, ASKED[3], "first")
        print(f"Search by words: {spread([search(query, 'true') for query in WORDS * 5])}")
        print(f"The full search: {spread([search(query) for query in DESCRIPTIONS * 5])}")
        warm = [timed(partial(ask, url, token, question, f"warm {n}")) for n, question in enumerate(ASKED * 3)]
        print(f"An answer with the models loaded: {spread(warm)}")
        print(f"Its worker: {max(megabytes(pid, 'RssAnon') for pid in descendants(daemon)):.0f} MB private")

        with ThreadPoolExecutor(BURST) as burst:
            searches = [burst.submit(search, DESCRIPTIONS[number % len(DESCRIPTIONS)]) for number in range(BURST)]
            waits = []
            while not all(one.done() for one in searches):
                waits.append(timed(partial(fetch, f"{url}/api/status", token)))
        print(f"The status during {BURST} searches at once: {spread(waits)}")
        print(f"The last of them ended after {max(one.result() for one in searches):.1f} s")
