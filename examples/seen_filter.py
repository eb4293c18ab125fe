"""A Scrapy duplicate filter that asks `urlonce seen serve`. Any number of crawlers can share it.

In doubt it lets a request through, so a page may be fetched twice but none is lost. Its settings
are SEEN_URL, SEEN_NAME, SEEN_PATIENCE and SEEN_QUEUE_LASTS: see docs/server.md.
"""
from __future__ import annotations

import hashlib
import logging
import pickle
import time

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry
from scrapy import Request, Spider, signals
from scrapy.core.scheduler import Scheduler
from scrapy.crawler import Crawler
from scrapy.dupefilters import RFPDupeFilter
from scrapy.settings import BaseSettings
from scrapy.utils.defer import deferred_from_coro
from scrapy.utils.misc import load_object
from twisted.internet.task import LoopingCall

logger = logging.getLogger(__name__)

# The longest that all of Scrapy waits for the server. A longer wait would let downloads time out.
BLOCKING_SECONDS = 3

# The key in Request.meta for how long the chain of redirects was when this filter last saw it.
CHECKED_REDIRECTS = "seen_filter_redirects"


class SeenFilter(RFPDupeFilter):
    """It counts and logs as Scrapy's own filter does."""

    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        check_settings(settings)
        super().__init__(
            debug=settings.getbool("DUPEFILTER_DEBUG"), fingerprinter=crawler.request_fingerprinter
        )
        self.crawler = crawler
        self.name: str = settings.get("SEEN_NAME", "seen")
        self.has_jobdir = bool(settings.get("JOBDIR"))
        self.patience = settings.getfloat("SEEN_PATIENCE", 600)
        # If redis-py sent a command again, a URL whose first answer was lost would look known.
        self.server = redis.Redis.from_url(
            settings["SEEN_URL"], retry=Retry(NoBackoff(), 0), socket_timeout=BLOCKING_SECONDS
        )
        self.gone_since: float | None = None
        self.is_stopping = False
        self.unanswered: set[str] = set()
        self.polling = LoopingCall(self.poll)
        crawler.signals.connect(self.stop_polling, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> SeenFilter:
        return cls(crawler)

    @classmethod
    def from_spider(cls, spider: Spider) -> SeenFilter:
        """This is how scrapy-redis makes its filter."""
        return cls(spider.crawler)

    def clear(self) -> None:
        """scrapy-redis calls this when it drops its queue. The store is shared, so it stays."""

    def request_seen(self, request: Request) -> bool:
        if not self.can_be_queued(request):
            return super().request_seen(request)
        chain = new_redirects(request)
        kind = self.kind_of(request)
        if self.gone_since is None and not self.is_stopping:
            try:
                return not self.add(kind, request.url) and not self.returns(chain, request.url)
            except redis.RedisError as error:
                self.handle(error)
        return self.seen_meanwhile(kind, request.url)

    def can_be_queued(self, request: Request) -> bool:
        """Scrapy keeps a request that it cannot save in memory, so the store must not hear of it."""
        try:
            if self.has_jobdir:
                pickle.dumps(request.to_dict(spider=self.crawler.spider))
            return True
        except (ValueError, TypeError, AttributeError, pickle.PicklingError) as error:
            if not self.fingerprints:
                logger.warning("Requests that JOBDIR cannot save are not shared: %s", error)
            return False

    def kind_of(self, request: Request) -> str:
        """Nothing for a plain GET. Else the method, and a digest of all that Scrapy tells apart."""
        fingerprint = self.fingerprinter.fingerprint
        if fingerprint(request) == fingerprint(Request(request.url, encoding=request.encoding)):
            return ""
        return f"{request.method} {fingerprint(request.replace(url='http://any/')).hex()} "

    def add(self, kind: str, url: str) -> bool:
        """Says whether the request is new. A URL that is too long for the store goes as a digest."""
        try:
            # The server applies its rules to a bare URL, but not to one that follows a kind.
            member = kind.encode() + self.keys([url])[0] if kind else url
            return bool(self.server.sadd(self.name, member))
        except redis.ResponseError as error:
            if not is_too_long(error):
                raise
        digest = hashlib.sha256((kind + url).encode()).hexdigest()
        return bool(self.server.sadd(self.name, f"LONG {digest}"))

    def returns(self, chain: list[str], url: str) -> bool:
        """Whether a redirect leads to another form of a URL in its chain, which made its key known."""
        if not chain or url in chain:
            return False
        try:
            *earlier, key = self.keys([*chain, url])
        except redis.ResponseError as error:
            if is_too_long(error):
                return True
            raise
        return key in earlier

    def keys(self, urls: list[str]) -> list[bytes]:
        keys: list[bytes] = self.server.execute_command("URLONCE.KEY", *urls)
        return keys

    def seen_meanwhile(self, kind: str, url: str) -> bool:
        """With no answer from the server, each request is new once."""
        is_repeat = kind + url in self.unanswered
        self.unanswered.add(kind + url)
        return is_repeat

    def handle(self, error: redis.RedisError) -> None:
        if not is_absence(error):
            self.stop("seen_server_error", f"the seen server refuses: {error}")
            return
        logger.warning("The seen server is gone (%s). Waiting up to %g s.", error, self.patience)
        self.gone_since = time.monotonic()
        self.crawler.engine.pause()
        # A restart takes a moment. Waiting for it here spares the open responses' links a guess.
        deadline = self.gone_since + min(BLOCKING_SECONDS, self.patience)
        while self.is_waiting() and time.monotonic() < deadline:
            time.sleep(0.1)
            self.poll()
        if self.is_waiting():
            self.polling.start(1, now=False)

    def is_waiting(self) -> bool:
        return self.gone_since is not None and not self.is_stopping

    def poll(self) -> None:
        assert self.gone_since is not None
        try:
            self.server.ping()
        except redis.RedisError as error:
            if not is_absence(error):
                self.stop("seen_server_error", f"the seen server refuses: {error}")
            elif time.monotonic() - self.gone_since >= self.patience:
                self.stop("seen_server_gone", f"the seen server has not come back: {error}")
            return
        logger.warning("The seen server is back.")
        self.gone_since = None
        self.unanswered.clear()
        self.stop_polling()
        self.crawler.engine.unpause()

    def stop_polling(self) -> None:
        if self.polling.running:
            self.polling.stop()

    def stop(self, reason: str, cause: str) -> None:
        logger.error("Stopping the crawl, with its queue kept, because %s", cause)
        self.is_stopping = True
        self.stop_polling()
        # Importing the reactor installs one, so this must wait until Scrapy has chosen its own.
        from twisted.internet import reactor

        # The request that is being filtered must reach the queue before that is closed.
        reactor.callLater(0, self.close_spider, reason)

    def close_spider(self, reason: str) -> None:
        engine = self.crawler.engine
        if hasattr(engine, "close_spider_async"):
            deferred_from_coro(engine.close_spider_async(reason=reason))
        else:
            engine.close_spider(self.crawler.spider, reason)


def check_settings(settings: BaseSettings) -> None:
    if not settings.get("SEEN_URL"):
        raise ValueError("SeenFilter needs SEEN_URL, such as unix:///srv/crawl/seen.sock")
    if not queue_lasts(settings):
        raise ValueError(
            "This crawl's queue would die with the process, and the store would then know pages"
            " that nobody has fetched. Set JOBDIR; or under scrapy-redis set SCHEDULER_PERSIST and"
            " not SCHEDULER_FLUSH_ON_START; or, for another scheduler that keeps its queue, set"
            " SEEN_QUEUE_LASTS = True."
        )


def queue_lasts(settings: BaseSettings) -> bool:
    scheduler = load_object(settings["SCHEDULER"])
    if settings.getbool("SEEN_QUEUE_LASTS"):
        return True
    if any(base.__module__.startswith("scrapy_redis.") for base in scheduler.__mro__):
        flushes = settings.getbool("SCHEDULER_FLUSH_ON_START")
        return settings.getbool("SCHEDULER_PERSIST") and not flushes
    return Scheduler in scheduler.__mro__ and bool(settings.get("JOBDIR"))


def new_redirects(request: Request) -> list[str]:
    """The URLs that have redirected to a request. A link that only copies its page's meta has none."""
    chain: list[str] = request.meta.get("redirect_urls", [])
    if not chain or request.meta.get(CHECKED_REDIRECTS) == len(chain):
        return []
    request.meta[CHECKED_REDIRECTS] = len(chain)
    return chain


def is_absence(error: redis.RedisError) -> bool:
    """Whether waiting may help. redis-py counts a wrong password among its connection errors."""
    is_lost = isinstance(error, (redis.ConnectionError, redis.TimeoutError))
    return is_lost and not isinstance(error, redis.AuthenticationError)


def is_too_long(error: redis.ResponseError) -> bool:
    return "than the limit" in str(error)
