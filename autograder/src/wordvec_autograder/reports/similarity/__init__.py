"""Find work that looks copied. It is evidence for a person, and plays no part in any grade.

tracing, steps     a function's text -> the steps by which it computes its result
fingerprints       a module -> numbers for each task
matching, pairs    a class's fingerprints -> the pairs that are listed
modules, earlier   what is compared: this class, the published solutions, other terms
comparison         all that for a run folder, and the rows of similar.csv
cache              what the last comparison worked out
side_by_side       the pairs as the report shows them
"""
