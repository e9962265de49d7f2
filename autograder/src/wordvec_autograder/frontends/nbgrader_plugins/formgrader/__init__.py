"""Marking in stock formgrader, for a course on nbgrader's own cycle."""
