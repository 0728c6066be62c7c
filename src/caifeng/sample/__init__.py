"""A small fictional Chinese web for the demo to crawl. Every name, story, price and review in it is made up."""
