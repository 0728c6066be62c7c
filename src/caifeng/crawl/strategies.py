"""The papers' strategies: in which order to fetch."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from caifeng.crawl.plan import Plan
from caifeng.crawl.visit import Strategy, Visit

if TYPE_CHECKING:
    from caifeng.crawl.topic import Topic


def strategy_for(plan: Plan, topic: Topic | None) -> Strategy:
    return {"breadth-first": breadth_first, "depth-first": depth_first}[plan.strategy]


def breadth_first(visit: Visit) -> Mapping[str, float]:
    return {link.url: -visit.depth for link in visit.new}


def depth_first(visit: Visit) -> Mapping[str, float]:
    return {link.url: visit.depth for link in visit.links}
