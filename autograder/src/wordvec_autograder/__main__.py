"""`python -m wordvec_autograder`, for when the `wordvec-grade` command is not on the PATH."""

from wordvec_autograder.frontends.cli import main

if __name__ == "__main__":
    main()
