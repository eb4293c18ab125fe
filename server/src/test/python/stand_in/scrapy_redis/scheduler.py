"""A queue in Redis that makes the same calls on its filter as scrapy-redis 0.7 to 0.9 do.

Those are from_spider, request_seen, log and clear. It never calls open or close.
"""
import pickle

import redis
from scrapy.utils.misc import load_object
from scrapy.utils.request import request_from_dict


class Scheduler:
    def __init__(self, settings):
        self.settings = settings
        self.redis = redis.Redis.from_url(settings["REDIS_URL"])

    @classmethod
    def from_crawler(cls, crawler):
        return cls(crawler.settings)

    def open(self, spider):
        self.spider = spider
        self.filter = load_object(self.settings["DUPEFILTER_CLASS"]).from_spider(spider)

    def close(self, reason):
        if not self.settings.getbool("SCHEDULER_PERSIST"):
            self.filter.clear()
            self.redis.delete("queue")

    def enqueue_request(self, request):
        is_repeat = not request.dont_filter and self.filter.request_seen(request)
        if is_repeat:
            self.filter.log(request, self.spider)
        else:
            self.redis.rpush("queue", pickle.dumps(request.to_dict(spider=self.spider)))
        return not is_repeat

    def next_request(self):
        packed = self.redis.lpop("queue")
        return packed and request_from_dict(pickle.loads(packed), spider=self.spider)

    def has_pending_requests(self):
        return self.redis.llen("queue") > 0
