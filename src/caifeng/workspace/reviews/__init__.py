"""Reviews, and the models that read them."""
