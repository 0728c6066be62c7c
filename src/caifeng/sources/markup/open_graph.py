"""Open Graph products and films, read into the shape of schema.org."""

from caifeng.sources.head import Thing, without_site

_FILMS = {"video.movie": "Movie", "video.tv_show": "TVSeries"}


def thing_of(meta: dict[str, str]) -> Thing | None:
    def said(name: str) -> str | None:
        return meta.get(f"product:{name}") or meta.get(f"og:{name}") or meta.get(f"og:product:{name}")

    title, site = meta.get("og:title", ""), meta.get("og:site_name")
    common = {"name": without_site(title) if site and title.endswith(site) else title, "image": said("image")}
    if film := _FILMS.get(meta.get("og:type", "")):
        about = {"description": said("description"), "datePublished": meta.get("video:release_date")}
        return {"@type": film, **common, **about}
    # Shops give the type `product` to their lists and front pages too, so only a price counts.
    if price := said("sale_price:amount") or said("price:amount") or said("price"):
        offer = {"price": price, "priceCurrency": said("price:currency"), "availability": said("availability")}
        return {"@type": "Product", **common, "brand": said("brand"), "offers": offer}
    return None
