"""Records of one film merged, and flat tags for it."""
