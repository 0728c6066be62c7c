"""Films and TV."""
