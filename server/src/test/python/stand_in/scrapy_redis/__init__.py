"""Stands in for scrapy-redis where that is not installed."""
