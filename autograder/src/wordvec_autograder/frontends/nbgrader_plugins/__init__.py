"""Plugins that put nbgrader's own commands on the class record.

`stock/config.py` names them all, and docs/nbgrader.md says what each one changes.
"""
