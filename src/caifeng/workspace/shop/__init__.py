"""Shops and advice."""
