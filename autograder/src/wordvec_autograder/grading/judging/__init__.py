"""The hidden checks: the visible ones on secret inputs, and a comparison with the reference."""
