"""Assignment 3's tasks, in order, and what each is worth."""

from wordvec.checks.tasks import Assignment

ASSIGNMENT = Assignment("a3", "CBOW and skip-gram")
_task = ASSIGNMENT.task

WINDOWS = _task("context_windows", 14, "Chapter 5, Context windows")
AVERAGE = _task("average_contexts", 9, "Chapter 5, The loss")
CONTEXT_GRADIENTS = _task("context_gradients", 8, "Chapter 5, The gradients")
SOFTMAX = _task("softmax_loss", 19, "Chapter 6, The gradients")
CBOW = _task(
    "cbow_loss",
    6,
    "Chapter 5, The loss",
    needs=(AVERAGE.name, CONTEXT_GRADIENTS.name, SOFTMAX.name),
)
SKIPGRAM = _task("skipgram_loss", 5, "Chapter 6, The loss", needs=(SOFTMAX.name,))
UPDATE = _task("sgd_update", 8, "Chapter 5, Stochastic gradient descent", in_place=(0,))
STEP = _task(
    "train_step",
    7,
    "Chapter 5, Stochastic gradient descent",
    needs=(CBOW.name, SKIPGRAM.name, UPDATE.name),
    in_place=(0, 1),
)
TRAINED = _task(
    "trained_vectors",
    12,
    "Chapter 5, Stochastic gradient descent",
    needs=(WINDOWS.name, CBOW.name, SKIPGRAM.name, STEP.name),
    trains=True,
)
