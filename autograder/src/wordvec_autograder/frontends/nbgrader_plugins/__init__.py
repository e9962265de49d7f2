"""Plugins that make nbgrader's own commands right for this course.

`config.py` names them all, and docs/nbgrader.md says what each one cures.
"""
