"""crawler.py URL [SETTING=VALUE...]: follows all links and forms, and prints how the crawl ended."""
import sys

import scrapy
from scrapy.crawler import CrawlerProcess


class Spider(scrapy.Spider):
    name = "site"
    start_urls = [sys.argv[1]]

    def parse(self, response):
        # Many spiders hand their meta on, and with it the chain of redirects.
        meta = {name: value for name, value in response.meta.items() if "redirect" in name}
        for link in response.css("a::attr(href)").getall():
            # JOBDIR cannot save a lambda.
            unsaved = link == "/2" and self.settings.getbool("WITH_LAMBDA")
            yield response.follow(link, (lambda page: self.parse(page)) if unsaved else None, meta=meta)
        for form in response.css("form"):
            page = form.attrib["name"]
            yield scrapy.FormRequest(response.urljoin(form.attrib["action"]), formdata={"page": page})


process = CrawlerProcess(
    {
        "LOG_LEVEL": "WARNING",
        "TELNETCONSOLE_ENABLED": False,
        "URLLENGTH_LIMIT": 0,
        # A page that times out while the filter waits must show as lost.
        "RETRY_ENABLED": False,
        "DOWNLOAD_TIMEOUT": 5,
        **dict(setting.split("=", 1) for setting in sys.argv[2:]),
    }
)
crawler = process.create_crawler(Spider)
process.crawl(crawler)
process.start()
print(crawler.stats.get_value("finish_reason") if crawler.stats else None)
