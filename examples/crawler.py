"""A small crawler that never fetches a URL twice, also across runs: crawler.py STORE"""
import queue
import subprocess
import sys
import threading

# Stands in for the web: each page's links.
PAGES = {
    "https://example.com/": ["https://example.com/about", "https://example.com/shop"],
    "https://example.com/about": ["https://example.com/#top", "https://example.com/shop"],
}


def start(*arguments):
    return subprocess.Popen(
        ["urlonce", *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def send(process, urls):
    process.stdin.writelines(url + "\n" for url in urls)
    process.stdin.flush()


def read_into(frontier, process):
    for line in process.stdout:
        frontier.put(line.rstrip("\n"))


store = sys.argv[1]
seen = start("--seen", store, "--ignore", "fragment")
frontier = queue.Queue()
# A URL that is not new gets no answer, so the answers are read on a thread of their own.
threading.Thread(target=read_into, args=(frontier, seen), daemon=True).start()

send(seen, ["https://example.com/"])
patience = 30  # Seconds. The first answer waits for urlonce to start.
try:
    while True:
        url = frontier.get(timeout=patience)
        patience = 3
        print("fetched", url)
        send(seen, PAGES.get(url, []))
except queue.Empty:
    seen.stdin.close()
    seen.wait()

# A lookup answers every URL, and changes nothing.
lookup = start("seen", "lookup", store)


def was_seen(url):
    send(lookup, [url])
    return not lookup.stdout.readline().endswith("\t-\n")


print("seen before:", was_seen("https://example.com/about"), was_seen("https://example.com/new"))
lookup.stdin.close()
lookup.wait()
