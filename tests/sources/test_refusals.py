from datetime import datetime

import pytest

from caifeng.records import BEIJING, Page
from caifeng.sources.document import Document
from caifeng.sources.refusals import refusal_of

MENU = "<ul>" + '<li><a href="/a">本地新闻频道</a></li>' * 40 + "</ul>"
STORY = "<p>记者发现，不少网站在用户访问过于频繁时会要求完成安全验证，有的页面干脆显示页面不存在。</p>" * 30


def refusal(html, url=None):
    reading = refusal_of(Document(Page(url=url, body=html.encode(), fetched=datetime(2026, 1, 1, tzinfo=BEIJING))))
    return reading and reading.refusal


@pytest.mark.parametrize(
    ("html", "outcome"),
    [
        ("<title>某网</title><p>您的访问过于频繁，请稍后再试</p>", "blocked"),
        ("<title>访问过于频繁，请稍后再试</title><h1>访问过于频繁，请稍后再试</h1>", "blocked"),
        ("<title>百度安全验证</title><div id='app'></div>", "blocked"),
        ("<title>Just a moment...</title>", "blocked"),
        ("<script>var arg1='0';document.cookie='acw_sc__v2='+x</script>", "blocked"),
        ('{"code": 429, "msg": "请求太频繁"}', "blocked"),
        ("<title>某网</title><p>当前环境异常，完成验证后即可继续访问。</p>", "blocked"),
        (f"<title>用户登录 - 某网</title>{MENU}<form>请完成安全验证<input type=password></form>", "login needed"),
        ("<title>某网</title><p>请登录后查看全文</p>", "login needed"),
        ("<title>404 Not Found</title>", "not found"),
        (f"<title>页面不存在_某网</title>{MENU}<p>抱歉，您访问的页面不存在</p>", "not found"),
        ("<title></title><p>该内容已被发布者删除</p>", "not found"),
    ],
)
def test_refusals(html, outcome):
    assert refusal(html) == outcome


@pytest.mark.parametrize(
    "html",
    [
        f"<title>验证码 - 某百科</title><h1>验证码</h1>{STORY}",
        f"<title>验证码越来越难</title>{STORY}",
        f"<title>验证码 - 标签 - 某博客</title>{MENU}",
        f"<title>欢迎登陆-某市政府网</title>{MENU}",
        "<title>某网</title><header>请先登录<input type=password></header><p>今日多云。</p>",
        "<title>某网</title><p>今日多云。</p><div>请先登录后发表评论</div>",
        "<title>某平台回应相关内容已被删除_快讯</title><h1>某平台回应相关内容已被删除</h1><p>平台称相关内容已被删除。</p>",
        "<title>404名考生被录取</title><p>今年共有404名考生被录取。</p>",
        "",
    ],
)
def test_ordinary_pages(html):
    assert refusal(html) is None


@pytest.mark.parametrize(
    ("url", "outcome"),
    [
        ("https://sec.douban.com/b?r=x", "blocked"),
        ("https://cfe.m.jd.com/privatedomain/risk_handler/03101900/", "blocked"),
        ("https://passport.jd.com/new/login.aspx", "login needed"),
        ("https://id.example/login?next=x", "login needed"),
        ("https://news.example/login-rules.html", None),
    ],
)
def test_a_redirect_is_known_by_its_address(url, outcome):
    assert refusal("", url) == outcome
    assert refusal(STORY, url) is None
