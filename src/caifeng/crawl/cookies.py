"""The user's own cookies, and those that sites set during a run. Each goes only to the site that it belongs to."""

import os
from collections.abc import Iterable
from email.message import Message
from http.cookiejar import Cookie, DefaultCookiePolicy, LoadError, MozillaCookieJar
from io import BytesIO
from pathlib import Path
from urllib.request import Request
from urllib.response import addinfourl

from caifeng.errors import CaifengError
from caifeng.text.urls import domain_of, host_of


def make_cookie(name: str, value: str, domain: str, path: str, secure: bool, expires: float) -> Cookie:
    """A domain with a leading dot takes in its subdomains. A cookie that `expires` at 0 or less never does."""
    until = int(expires) if expires > 0 else None
    wide = domain.startswith(".")
    if not wide and "." not in domain:
        domain += ".local"  # the standard library's name for a host without dots
    return Cookie(0, name, value, None, False, domain, wide, wide, path, True, secure, until, False, None, None, {})


def same_site(domain: str, host: str) -> bool:
    """Whether one is the other or lies under it."""
    a, b = (f".{name.strip('.').removesuffix('.local')}" for name in (domain, host))
    return a.endswith(b) or b.endswith(a)


class Cookies:
    def __init__(self, file: Path) -> None:
        self._file = file
        policy = DefaultCookiePolicy(strict_domain=True, strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain)
        self._jar = MozillaCookieJar(policy=policy)
        if file.exists():
            try:
                self._jar.load(str(file), ignore_discard=True)
            except LoadError:
                raise CaifengError(f"{file} is damaged. Delete it and run `caifeng login` again.") from None
        self._own_domains = {cookie.domain for cookie in self._jar}
        self._vouched_for: set[str] = set()
        self._empty = not self._own_domains

    def signed_in(self, url: str) -> bool:
        return bool(self._own(url)) or any(same_site(domain, host_of(url)) for domain in self._vouched_for)

    def follow(self, url: str, target: str) -> None:
        """A site that the user is signed in to may sign them in to the one that it redirects to."""
        if self.signed_in(url):
            self._vouched_for.add(domain_of(target))

    def _own(self, url: str) -> set[str]:
        return {domain for domain in self._own_domains if same_site(domain, host_of(url))}

    def header_for(self, url: str, asked_by: str | None = None) -> str | None:
        """The script of another site's page may not speak in the user's name."""
        if self._empty or (asked_by and self._own(url) and not self._own(url) & self._own(asked_by)):
            return None
        request = Request(url)
        self._jar.add_cookie_header(request)
        return request.get_header("Cookie")

    def take(self, url: str, set_cookie_headers: list[str]) -> None:
        """They last for this run alone."""
        if set_cookie_headers:
            headers = Message()
            for header in set_cookie_headers:
                headers["Set-Cookie"] = header
            self._jar.extract_cookies(addinfourl(BytesIO(), headers, url), Request(url))  # type: ignore[arg-type]
            self._empty = False

    def replace_site(self, host: str, cookies: Iterable[Cookie]) -> None:
        """Saves these in place of all that the site had."""
        for domain in {cookie.domain for cookie in self._jar if same_site(cookie.domain, host)}:
            self._jar.clear(domain)
        for cookie in cookies:
            self._jar.set_cookie(cookie)
        draft = self._file.with_suffix(".new")
        os.close(os.open(draft, os.O_CREAT | os.O_WRONLY, 0o600))
        self._jar.save(str(draft), ignore_discard=True)
        draft.replace(self._file)
