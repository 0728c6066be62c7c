"""A parser that workers can import."""

import os

from caifeng.records import Reading


def dies_of_poison(page):
    if page.body == b"poison":
        os._exit(1)
    return Reading(title=page.body.decode())
