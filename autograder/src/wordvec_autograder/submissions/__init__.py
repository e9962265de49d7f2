"""What students really send, turned into one `Submission` each.

Nothing is unpacked to disk or run, and nothing under the submissions' folder is changed.
"""
