"""Stock nbgrader, set up for this course. docs/nbgrader.md goes through the commands."""

from pathlib import Path

from wordvec_autograder.stock.config import configure

c = get_config()  # noqa: F821
configure(c, Path(__file__).resolve().parent)

# Your own settings go below. Students need the first two in their nbgrader_config.py as well.
# c.CourseDirectory.course_id = "wordvec"
# c.Exchange.root = "/srv/nbgrader/exchange"
# c.Confined.trust_submissions = True  # only where submissions cannot be confined
