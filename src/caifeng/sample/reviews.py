"""Invented reviews, the same on every run."""

from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from random import Random
from typing import Any


def reviews(
    item: Mapping[str, Any], sentences: Mapping[str, Any], turns: list[str], dice: Random, today: date, count: int
) -> Iterator[dict[str, object]]:
    """As schema.org has them. Their stars scatter around the item's rating, and their words follow their stars."""
    remarks = item.get("remarks", {})

    def say(tone: str, most: int) -> str:
        aspects = item["praised" if tone == "good" else "faulted"]
        choices = [dice.choice(sentences[aspect][tone]) for aspect in aspects] + remarks.get(tone, [])
        return "，".join(dice.sample(choices, min(len(choices), dice.randint(1, most))))

    for _ in range(count):
        stars = min(5, max(1, round(dice.gauss(item["rating"] / 2, 1.1))))
        tone = "good" if stars > 3 else "bad"
        if stars == 3 or (stars == 4 and dice.random() < 0.4):
            text = say("good", stars - 2) + dice.choice(turns) + say("bad", 1)
        else:
            text = say(tone, 3) + dice.choice("，。") + dice.choice(sentences["verdict"][tone])
        yield {
            "@type": "Review",
            "author": {"@type": "Person", "name": f"虚构网友{dice.randrange(1000, 10000)}"},
            "datePublished": str(today - timedelta(days=dice.randint(1, 90))),
            "reviewRating": {"@type": "Rating", "ratingValue": stars, "bestRating": 5},
            "reviewBody": text + dice.choice("。。！"),
        }
