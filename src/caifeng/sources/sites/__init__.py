"""The sites that have a parser of their own. A new one is a file here and a name in `SITES`."""

from caifeng.sources.sites import dangdang, douban, iqiyi, jd, maoyan, sogou, suning, taobao
from caifeng.sources.sites.site import Site

SITES: dict[str, Site] = {
    module.SITE.name: module.SITE for module in (douban, maoyan, iqiyi, sogou, jd, taobao, suning, dangdang)
}
