"""Tables, charts and word clouds. Nothing here knows where its rows come from."""
