"""The ways in: the command, the marking page, nbgrader's own commands and Gradescope."""
