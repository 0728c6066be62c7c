"""Refreshes the watched offers, and finds the alerts that their prices call for."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime, timedelta
from math import ceil
from typing import TYPE_CHECKING, NamedTuple, cast

from caifeng.alerts.notices import AlertKind, Notice
from caifeng.errors import CaifengError
from caifeng.output.wording import Wording
from caifeng.records import Offer, Outcome
from caifeng.shop import price_changes
from caifeng.shop.prices import in_yuan, money
from caifeng.shop.results import Price
from caifeng.store import crawls, outcomes, records, watching
from caifeng.text.urls import canonical
from caifeng.workspace.watch.collecting import read_offers, trouble
from caifeng.workspace.watch.delivery import Raised, record
from caifeng.workspace.watch.settings import Settings, WatchedPrice

if TYPE_CHECKING:
    from caifeng.workspace import Workspace

_PATIENCE = timedelta(days=2)
"""How long past its time a price may go unseen, since shops fail now and then."""


class _Target(NamedTuple):
    url: str | None
    record: int | None = None


def judge_prices(workspace: Workspace, settings: Settings, now: datetime) -> list[str]:
    """Gives the problems."""
    db, problems = workspace.database(), []
    targets: list[tuple[WatchedPrice, _Target]] = []
    for watched in settings.prices.values():
        for name in watched.offers:
            try:
                targets += ((watched, target) for target in _targets(workspace, name))
            except CaifengError as error:
                problems.append(f"Price {watched.name}: {error}")

    def is_due(url: str, every: timedelta) -> bool:
        visit = outcomes.last_visit(db, url)
        return not visit or now - visit.time >= every * 0.95  # or a cron job a moment early would skip its turn

    if due := {url for watched, (url, _) in targets if url and is_due(url, watched.every)}:
        read_offers(workspace, settings, due)
    t = Wording(settings.language)
    record(db, [raised for pair in targets for raised in _judge(workspace, *pair, now, t)], now)
    return problems


def _targets(workspace: Workspace, name: str) -> list[_Target]:
    if "://" in name:
        return [_Target(name)]
    listings = workspace.shop.product(name).listings
    chosen = [one for one in listings if name == f"r{one.record}" or (name[0] == "p" and in_yuan(one.offer))]
    return [_Target(canonical(one.offer.url) if one.offer.url else None, one.record) for one in chosen]


def _judge(workspace: Workspace, watched: WatchedPrice, target: _Target, now: datetime, t: Wording) -> Iterator[Raised]:
    db, (url, n) = workspace.database(), target
    if url and not n:
        n = watching.offer_at(db, {url, crawls.destination(db, url)})
    history = workspace.shop.history(n) if n else []
    visit = outcomes.last_visit(db, url) if url else None
    offer = cast(Offer, records.get(db, n)) if n else None
    last = history[-1] if history else None
    gone = last and visit and visit.outcome is Outcome.NOT_FOUND and visit.time > last.observed
    if not offer or not last or gone or now - last.observed > watched.every + _PATIENCE:
        cause = trouble(db, url) if url else t("alerts.no_url")
        lines = [t("alerts.cause", cause=cause or t("alerts.no_price" if visit else "alerts.no_answer"))]
        if offer and last:
            lines[:0] = _label(offer), t("alerts.last_price", price=money(offer, last.price), when=last.observed)
        notice = Notice("stale", t("alerts.stale", name=watched.name), "\n".join(lines), url)
        yield Raised(watched.name, f"stale {n or url} {last and last.observed}", notice, watched.to)
    elif offer.in_stock is not False and (found := _change(watched, offer, price_changes.steps(history), t)):
        kind, since, lines = found
        title = t(f"alerts.{kind}", name=watched.name, price=money(offer, last.price))
        notice = Notice(kind, title, "\n".join([_label(offer), *lines]), url)
        yield Raised(watched.name, f"price {n} {since}", notice, watched.to)


def _change(
    watched: WatchedPrice, offer: Offer, prices: list[Price], t: Wording
) -> tuple[AlertKind, str, list[str]] | None:
    """The kind of alert, the change that it is about, and what there is to say."""
    if not prices:
        return None
    since, price = prices[-1].observed, prices[-1].price
    under = price_changes.under_since(prices, watched.under) if watched.under else None
    low = price_changes.new_low(prices, watched.low) if watched.low else None
    rise = price_changes.rise_before(prices)
    lines = []
    if under and watched.under:
        lines.append(t("alerts.target", target=money(offer, watched.under)))
    if low:
        lines.append(t("alerts.lowest", n=ceil(low.period / timedelta(days=1)), earlier=money(offer, low.earlier)))
    if rise:
        before, peak, saving = (money(offer, amount) for amount in (rise.before, rise.peak, rise.before - price))
        phrase = "alerts.less_saving" if price < rise.before else "alerts.no_saving"
        lines.append(t(phrase, before=before, peak=peak, saving=saving, when=rise.when))
    false_sale = rise and price >= rise.before
    if under and (under == since or not low):
        # One alert for each stay under the target, unless the price goes on to a new low.
        return "under", f"{under} {next(step.price for step in prices if step.observed == under)}", lines
    if false_sale or low:
        return "raised" if false_sale else "low", f"{since} {price}", lines
    return None


def _label(offer: Offer) -> str:
    return " · ".join(filter(None, (offer.title, offer.seller or offer.site)))
