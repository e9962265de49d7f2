"""What students send, and what an LMS says of them. Nothing here runs or changes their files."""
