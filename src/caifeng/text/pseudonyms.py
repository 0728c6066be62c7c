"""What stands in for a reviewer's name."""

import re
from hashlib import blake2b

_PSEUDONYM = re.compile(r"user-[0-9a-f]{12}")


def pseudonym(name: str) -> str:
    """The same for one name everywhere, so that a person's reviews stay together. A pseudonym is its own."""
    name = name.strip()
    if _PSEUDONYM.fullmatch(name):
        return name
    return "user-" + blake2b(name.encode(errors="replace"), digest_size=6, person=b"caifeng").hexdigest()
