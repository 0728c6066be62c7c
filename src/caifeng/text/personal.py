"""Masks the details in a text that identify a person."""

import re
from collections import Counter
from collections.abc import Container
from functools import partial

from caifeng.text.mentions import mask_mentions

# The large patterns are left uncompiled, since most texts pass the quick tests and never need them.
_TELLTALE = re.compile(r"[0-9１@＠xX微回](?:(?<=[１@＠])|(?<=[vVwW][xX])|[0-9][0-9][ .－-]?[0-9]|信|复)")
"""What each of the quick tests needs, so that one search clears most texts."""
_DIGITS = re.compile(r"[0-9][0-9][0-9][ .－-]?[0-9][0-9][0-9]")
_RUN = r"[ -~０-９＠（）－][ -~０-９＠（）－]{5,}"
# A number that is part of a longer number, a hash or a model name is not a contact.
_ALONE = r"(?<![\d_])(?<!\d\.)(?:(?<![a-z])|(?<=tel)|(?<=phone)|(?<=[vw]x)|(?<=(?<![a-z\d])v))"
_URL = r"(?P<url>(?:https?:)?//[a-z\d-]+\.[!#-&*+\--;=?-~]+)"
_PERSONAL = rf"""(?ix){_URL}
    |(?<![a-z\d._%+-])(?P<email>[a-z\d._%+-]{{1,64}}[@＠](?!\d+(?:x|[kmg]?hz|fps)\.)(?:[a-z\d-]{{1,63}}\.){{1,5}}[a-z]{{2,12}})
    |{_ALONE}(?:
        (?P<identity>
            [1-8]\d{{5}}[ -]?(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])[ -]?\d{{3}}[\dx]  # mainland
            |(?-i:[A-Z])[12]\d{{8}}  # Taiwan
        )
        |(?P<phone>
            (?:\(?(?:\+|00)?86\)?[ -]?)?[1１][3-9３-９]\d
                (?:[ －-]?\d{{4}}[ －-]?\d{{4}}|\.\d{{4}}\.\d{{4}}|[ -]\d{{3}}[ -]\d{{5}})  # mobile
            |(?:0(?:10|2\d?|[3-9]\d\d)[ -]|[(（]0\d{{1,3}}[)）][ ]?)[2-9]\d{{2,3}}[ -]?\d{{4}}  # with an area code
            |09\d\d[ -]?\d{{3}}[ -]?\d{{3}}  # Taiwan
            |\+[1-9]\d{{0,2}}[ -]\d{{1,4}}[ -]?\d{{3,4}}[ -]?\d{{3,4}}  # with a country code
        )
    )(?![\da-z_])"""
# A label before a number can mark it as an order's or a model's, or as a contact although its form is common.
_OF_A_THING = r"(?:[订訂运運][单單]|(?:[单單货貨型编編批]|序列)[号號]|[条條编編][码碼])[号號]?[是为為]?[:： ]*$"
_LABELLED = rf"""(?ix){_URL}
    |(?:[电電][话話]|座[机機]|手[机機][号號]|(?<![a-z])tel)[号號]?[码碼]?[是为為]?[:： ]*
        (?P<phone>0[1-9]\d{{8,10}}|(?!20[0-3]\d[01]\d[0-3]\d)[2-9]\d{{2,3}}[ -]?\d{{4}})(?![.-]?[\da-z])
    |(?:(?<![a-z])qq|扣扣)[号號]?是?[:： ]*(?P<qq>(?!20[0-3]\d[01]\d[0-3]\d\D)[1-9]\d{{5,10}})(?![\da-z@＠])
    |(?:(?:加我?|我的?)微信|微信(?=[号號:：])|(?<![a-z\d/=_.-])(?:vx|wx(?=[:： ])))[号號]?是?[:： ]*
        (?P<wechat>(?=[a-z-]*[\d_])[a-z][a-z\d_-]{{5,19}})(?![a-z\d_@＠-])
    |(?<![a-z\d])(?P<wxid>wxid_[a-z\d]{{6,}})"""
_NUMBER_LABEL = r"[话話机機号號扣]|[qQ][qQ]|[tT][eE][lL]"
_ACCOUNT_LABEL = r"[vVwW][xX]"
_MARKS = {"phone": "[电话]", "email": "[邮箱]", "identity": "[证件号]", "account": "[账号]"}


def scrub(text: str, replaced: Counter[str] | None = None, writers: Container[str | None] = ()) -> str:
    """Masks phone numbers, e-mail addresses, identity numbers and chat accounts, and gives @names pseudonyms.

    Web addresses stay as they are, and so does a number that is called an order's or a model's.

    Args:
        text: What a person wrote.
        replaced: Counts the replacements under `phone`, `email`, `identity`, `account` and `name`.
        writers: The pseudonyms of the people who wrote in the same reply or table.
    """
    if not _TELLTALE.search(text):
        return text
    has_number, has_name = _may_hold_contact(text), "@" in text or "回复 " in text
    has_account = "微信" in text or re.search(_ACCOUNT_LABEL, text)
    counts: Counter[str] = Counter() if replaced is None else replaced
    if has_number:
        text = re.sub(_RUN, partial(_mask_run, counts), text)
    if has_account or (has_number and re.search(_NUMBER_LABEL, text)):
        text = re.sub(_LABELLED, partial(_mask_labelled, counts), text)
    return mask_mentions(text, writers, counts) if has_name else text


def _may_hold_contact(text: str) -> bool:
    return "@" in text or "＠" in text or "１" in text or _DIGITS.search(text) is not None


def _mask_run(counts: Counter[str], run: re.Match[str]) -> str:
    def mask(found: re.Match[str]) -> str:
        start = run.start() + found.start()
        is_things = found[0].isdecimal() and re.search(_OF_A_THING, run.string[max(0, start - 8) : start])
        if found.lastgroup not in _MARKS or is_things:
            return found[0]
        counts[found.lastgroup] += 1
        return _MARKS[found.lastgroup]

    return re.sub(_PERSONAL, mask, run[0]) if _may_hold_contact(run[0]) else run[0]


def _mask_labelled(counts: Counter[str], found: re.Match[str]) -> str:
    if found["url"]:
        return found[0]
    sort = "phone" if found["phone"] else "account"
    counts[sort] += 1
    return found[0].removesuffix(found[found.lastgroup or 0]) + _MARKS[sort]


def is_personal_value(text: str) -> bool:
    """Whether the whole text is one phone number, e-mail address, identity number or chat account."""
    return text.strip() not in _MARKS.values() and scrub(text).strip() in _MARKS.values()
