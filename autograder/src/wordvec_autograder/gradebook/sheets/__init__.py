"""Marks that are given in a spreadsheet. docs/sheets.md has the rules."""
