"""The marking page of `wordvec-grade review`."""
