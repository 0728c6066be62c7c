import pytest
from hypothesis import given
from hypothesis import strategies as st

from caifeng.text.urls import as_typed, canonical


@pytest.mark.parametrize(
    ("href", "url"),
    [
        ("../b?utm_source=x&id=1&spm=a.b#top", "https://a.example/b?id=1"),
        ("HTTP://A.example:80/新闻", "http://a.example/%E6%96%B0%E9%97%BB"),
        ("//me:secret@b.example/x@y?PHPSESSID=1", "https://b.example/x@y"),
        ("javascript:void(0)", None),
        ("http://[", None),
    ],
)
def test_canonical(href, url):
    assert canonical(href, "https://a.example/dir/page") == url


def test_a_typed_address_may_lack_its_scheme():
    assert list(map(as_typed, ["a.example/x", " localhost:81"])) == ["https://a.example/x", "http://localhost:81/"]


@given(st.text("ab/.?&=#%;@ 新_utm", max_size=30))
def test_a_canonical_url_stays_as_it_is(href):
    url = canonical(href, "https://a.example/dir/")
    assert url is None or canonical(url) == url
