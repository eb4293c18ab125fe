"""A site on the loopback address, with redirects, redirect loops, forms and variants of URLs."""
import collections
import http.server
import threading
import time

PAGES = 300
MOVED = {
    "/offer?utm_source=mail": "/offer",
    "/docs": "/docs/",
    "/old-1": "/home",
    "/old-2": "/home",
    "/loop": "/loop",
    "/ping": "/pong",
    "/pong": "/ping",
    "/far?utm_source=a": "/between",
    "/between": "/far",
}
FROM_THE_START = ["/offer?utm_source=mail", "/docs", "/old-1", "/old-2", "/loop", "/ping"]
FROM_THE_START += ["/far?utm_source=a", "/v?a=1&b=2", "/v?b=2&a=1", "/long?" + "x" * 20_000, "/1"]


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self, body=""):
        self.server.fetched[self.path + body] += 1
        time.sleep(0.05)
        self.send_response(302 if self.path in MOVED else 200)
        self.send_header("Location", MOVED.get(self.path, ""))
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(self.page().encode())

    def do_POST(self):
        self.do_GET(" " + self.rfile.read(int(self.headers["Content-Length"])).decode())

    def page(self):
        if self.path == "/":
            forms = "".join(f'<form action="/search" name="{page}"></form>' for page in "1231")
            return links(FROM_THE_START) + forms
        if self.path[1:].isdigit():
            number = int(self.path[1:])
            return links(f"/{n}" for n in (2 * number, 2 * number + 1, 1) if n <= PAGES)
        return links([self.path] if self.path == "/offer" else [])

    def log_message(self, *_):
        pass


class Site(http.server.ThreadingHTTPServer):
    request_queue_size = 100

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.fetched = collections.Counter()
        self.url = f"http://127.0.0.1:{self.server_port}/"
        threading.Thread(target=self.serve_forever, daemon=True).start()


def links(paths):
    return "".join(f'<a href="{path}">link</a>' for path in paths)
