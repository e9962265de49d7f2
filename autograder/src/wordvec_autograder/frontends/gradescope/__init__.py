"""Gradescope runs the grader itself, a submission at a time, from a zip that `bundle` builds."""
