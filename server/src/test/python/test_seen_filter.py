"""Real crawls with examples/seen_filter.py. The script server/scrapy-check runs them."""
import os
import pathlib
import signal
import subprocess
import sys
import tempfile
import time
import unittest

import redis
from site_to_crawl import Site

HERE = pathlib.Path(__file__).resolve().parent
ROOT = HERE.parents[3]


class WithJobdir(unittest.TestCase):
    """All tests, under Scrapy's own scheduler."""

    @classmethod
    def setUpClass(cls):
        with Site() as site:
            subprocess.run([sys.executable, HERE / "crawler.py", site.url], check=True, stdout=subprocess.DEVNULL)
            site.shutdown()
        cls.pages_of_scrapys_filter = set(site.fetched)
        assert len(cls.pages_of_scrapys_filter) > 300

    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.site = self.enterContext(Site())
        self.addCleanup(self.site.shutdown)

    def lasting_queue(self, crawler):
        return [f"JOBDIR={self.folder / crawler}"]

    def passing_queues(self):
        return [["JOBDIR="]]

    def test_with_no_rules_it_fetches_all_that_scrapys_filter_does(self):
        self.serve("--name", "pages")
        self.finish(self.crawl("SEEN_NAME=pages"))
        self.assertEqual({path for path, times in self.site.fetched.items() if times > 1}, set())

    def test_rules_drop_only_variants(self):
        self.serve("--ignore", "tracking,trailing-slash,param-order")
        self.end(self.crawl(), "finished")
        missed = self.pages_of_scrapys_filter - set(self.site.fetched)
        self.assertLessEqual(missed, {"/v?a=1&b=2", "/v?b=2&a=1"})
        self.assertEqual(sum(path.startswith("/v?") for path in self.site.fetched), 1)
        self.assertEqual(max(self.site.fetched.values()), 1)

    def test_two_crawlers_fetch_each_page_once_between_them(self):
        self.serve()
        first, second = self.crawl(), self.crawl(name="second")
        self.end(first, "finished")
        self.finish(second)
        self.assertEqual({path for path, times in self.site.fetched.items() if times > 1}, {"/"})

    def test_a_crawl_is_stopped_and_resumed(self):
        self.serve()
        crawl = self.crawl_a_part()
        crawl.send_signal(signal.SIGINT)
        self.resume_after(crawl, "shutdown")

    def test_the_server_is_killed_for_a_moment_and_for_longer_than_a_download_may_take(self):
        server = self.serve()
        crawl = self.crawl_a_part()
        for seconds in (0, 7):
            self.kill(server)
            time.sleep(seconds)
            server = self.serve()
        log = self.finish(crawl)
        self.assertRegex(log, "(?s)is gone.*is back")

    def test_a_server_that_stays_away_stops_the_crawl(self):
        server = self.serve()
        crawl = self.crawl_a_part("SEEN_PATIENCE=4")
        self.kill(server)
        self.resume_after(crawl, "seen_server_gone", "has not come back", mend=self.serve)

    def test_a_full_disk_stops_the_crawl(self):
        self.kill(self.serve())
        server = self.serve(limit="ulimit -f 200;")
        crawl = self.crawl_a_part()
        with self.assertRaises(redis.ResponseError), self.client() as client:
            for number in range(10**6):
                client.sadd("seen", f"{number:09999}")
        self.resume_after(crawl, "seen_server_error", "File too large", lambda: (self.kill(server), self.serve()))

    def test_a_wrong_password_stops_the_crawl(self):
        (self.folder / "password").write_text("right\n")
        self.serve("--password-file", "password")
        url = f"SEEN_URL=unix://{self.folder}/s?password="
        log = self.end(self.crawl(url + "wrong"), "seen_server_error")
        self.assertIn("password", log)
        self.finish(self.crawl(url + "right"))

    def test_the_store_does_not_hear_of_a_request_that_cannot_be_saved(self):
        self.serve()
        self.assertIn("not shared", self.finish(self.crawl("WITH_LAMBDA=True")))
        with self.client() as client:
            self.assertEqual([client.sismember("seen", self.site.url + page) for page in "23"], [0, 1])

    def test_a_queue_that_would_die_is_refused(self):
        self.serve()
        for settings in self.passing_queues():
            self.assertIn("SEEN_QUEUE_LASTS", self.crawl(*settings).communicate(timeout=60)[1])
        self.assertEqual(self.site.fetched, {})

    def start(self, *command, **options):
        process = self.enterContext(subprocess.Popen(command, cwd=self.folder, text=True, **options))
        self.addCleanup(process.kill)
        return process

    def serve(self, *options, limit=""):
        command = [ROOT / "urlonce", "seen", "serve", "store", "--socket", "s", "-m", "256M", *options]
        server = self.start("sh", "-c", limit + 'exec "$@"', "sh", *command, stderr=subprocess.PIPE)
        self.assertIn("serving", server.stderr.readline())
        return server

    def kill(self, server):
        server.kill()
        server.wait()

    def client(self):
        return redis.Redis(unix_socket_path=str(self.folder / "s"))

    def crawl(self, *settings, name="first"):
        ours = ["DUPEFILTER_CLASS=seen_filter.SeenFilter", f"SEEN_URL=unix://{self.folder}/s"]
        command = [sys.executable, HERE / "crawler.py", self.site.url, *ours, *self.lasting_queue(name)]
        return self.start(*command, *settings, stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def crawl_a_part(self, *settings):
        crawl = self.crawl("CONCURRENT_REQUESTS=3", *settings)
        while len(self.site.fetched) < 40 and crawl.poll() is None:
            time.sleep(0.01)
        return crawl

    def end(self, crawl, reason):
        printed, log = crawl.communicate(timeout=90)
        self.assertEqual(printed.strip(), reason, log)
        self.assertNotIn("Traceback", log)
        return log

    def finish(self, crawl):
        log = self.end(crawl, "finished")
        self.assertEqual(self.pages_of_scrapys_filter - set(self.site.fetched), set())
        return log

    def resume_after(self, crawl, reason, message="", mend=lambda: None):
        self.assertIn(message, self.end(crawl, reason))
        self.assertLess(len(self.site.fetched), 300)
        mend()
        self.finish(self.crawl())


class WithScrapyRedis(WithJobdir):
    """The same, with the queue in a real Redis."""

    def setUp(self):
        super().setUp()
        self.start("redis-server", "--port", "0", "--unixsocket", "r", "--save", "", stdout=subprocess.DEVNULL)
        while not os.path.exists(self.folder / "r"):
            time.sleep(0.01)

    # scrapy-redis has no queue in memory, and fails on such a request.
    test_the_store_does_not_hear_of_a_request_that_cannot_be_saved = None

    def lasting_queue(self, crawler):
        scheduler = "SCHEDULER=scrapy_redis.scheduler.Scheduler"
        return [scheduler, "SCHEDULER_PERSIST=True", f"REDIS_URL=unix://{self.folder}/r"]

    def passing_queues(self):
        return [["SCHEDULER_PERSIST=False", "JOBDIR=job"], ["SCHEDULER_FLUSH_ON_START=True"]]
