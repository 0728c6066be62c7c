from datetime import datetime

from caifeng.records import BEIJING, Page
from caifeng.sources.article.parts import parts_of
from caifeng.sources.document import Document


def test_a_port_is_not_an_articles_id():
    url, links = "http://news.example:8123/2.html", b'<a href="/1.html">1</a><a href="/3.html">3</a>'
    assert parts_of(Document(Page(url=url, body=links, fetched=datetime.now(BEIJING))), url) is None
