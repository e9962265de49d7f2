"""From `solutions/` to what students get: stubs, and notebooks without their model answers."""
