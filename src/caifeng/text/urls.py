"""One spelling for each address on the web."""

import re

from ada_url import join_url

_TRACKING = re.compile(
    r"(utm_\w+|spm|spm_id_from|scm|gclid|fbclid|msclkid|yclid|_ga|vd_source|share_(source|medium|token)"
    r"|(php|j|asp)?sess(ion)?_?id\w*|oscsid|zenid)(=|$)",
    re.IGNORECASE,
)
_PATH_SESSION = re.compile(r";jsessionid=[^/?]*|/\(S\(\w+\)\)", re.IGNORECASE)


def canonical(url: str, base: str | None = None) -> str | None:
    """The absolute URL without its fragment, tracking or session id. `None` unless it is valid http(s)."""
    try:
        url = join_url(base or url, url)
    except ValueError:
        return None
    if not url.startswith(("http://", "https://")):
        return None
    path, _, query = url.partition("#")[0].partition("?")
    if ";" in path or "(" in path:
        path = _PATH_SESSION.sub("", path)
    if query:
        query = "&".join(pair for pair in query.split("&") if pair and not _TRACKING.match(pair))
    return f"{path}?{query}" if query else path


def origin_of(url: str) -> str:
    """The scheme, host and port of a canonical URL."""
    return url[: url.index("/", 8)]


def host_of(url: str) -> str:
    """The host of a canonical URL, without its port."""
    authority = url.split("/", 3)[2].rpartition("@")[2]
    return authority[1 : authority.index("]")] if authority.startswith("[") else authority.partition(":")[0]
