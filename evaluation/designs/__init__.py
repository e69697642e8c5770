"""Designs: dividing the pool into strata by what candidates predict, so that labels go where they count."""
