"""The sites that have a parser of their own. A new one is a file here and a name in `SITES`."""

from caifeng.sources.sites.site import Site

SITES: dict[str, Site] = {}
