"""Holding samples out, and scoring predictions on them."""
