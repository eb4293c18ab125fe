"""A Scrapy duplicate filter that asks `urlonce seen serve`. Any number of crawlers can share it."""
import redis
from scrapy.dupefilters import BaseDupeFilter


class SeenFilter(BaseDupeFilter):
    def __init__(self, url):
        self.server = redis.Redis.from_url(url)

    @classmethod
    def from_crawler(cls, crawler):
        return cls(crawler.settings["SEEN_URL"])

    def request_seen(self, request):
        return self.server.sadd("seen", request.url) == 0
