import tomllib
from base64 import b64encode
from hashlib import sha256
from string import Formatter

import pytest
from selectolax.lexbor import LexborHTMLParser

from caifeng.output.html import STATIC, render


def test_the_offline_page_allows_its_own_style_and_script_only():
    page = LexborHTMLParser(render("base.html"))
    policy = page.css_first("meta[http-equiv]").attributes["content"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    for tag in ("style", "script"):
        assert (
            f"{tag}-src 'sha256-{b64encode(sha256(page.css_first(tag).text().encode()).digest()).decode()}'" in policy
        )


def test_a_served_page_has_nothing_inline():
    page = LexborHTMLParser(render("base.html", language="en", static_url="/static"))
    assert page.css_first("html").attributes["lang"] == "en"
    assert not page.css("style, script:not([src])")
    assert page.css_first("link[rel=stylesheet]").attributes["href"] == "/static/caifeng.css"


@pytest.mark.parametrize("path", sorted(STATIC.with_name("phrases").glob("*.toml")), ids=lambda path: path.name)
def test_both_languages_fill_in_the_same_values(path):
    for key, phrase in tomllib.loads(path.read_text(encoding="utf-8")).items():
        zh, en = ({name for _, name, _, _ in Formatter().parse(phrase[code]) if name} for code in ("zh", "en"))
        assert zh == en, key
