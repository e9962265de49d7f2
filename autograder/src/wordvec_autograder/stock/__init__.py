"""What a course's nbgrader_config.py imports.

This path must not move: nbgrader passes over a configuration that fails, and then grades with none
of the plugins, unconfined.
"""
