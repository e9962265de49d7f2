"""The class record, and the grades that follow from it."""
