"""Views of the class record. Each can be deleted, and is made again by the next command."""
