"""Assignment 6: training at scale. Read chapter 9, and run `wordvec check a6` as you go.

`wordvec train` runs these functions and no others, so its speed is the speed of your code. The
first seven train skip-gram with negative sampling, the next two add CBOW, and the last adds
the tree. `wordvec/training/steps/a6.py` shows how they are put together.

A tile is B hidden vectors that are all scored against the same C output vectors, its columns.
Two tables of weights say how often each score should have said yes, and how often no. One step
works on T tiles at once. Other sizes: d dimensions, window radius m.

Rules for every task:

- Leave the arguments unchanged, unless the task says "in place".
- Floats come out as they went in: float32 stays float32.
- Take `xp = array_module(some_input)` and write `xp.` where you would write `np.`, so that the
  same code runs on NumPy and on CuPy.
- No Python loop over the tiles, their B rows, or a table's rows. Other loops earn the points,
  but slow `wordvec train`. `@` multiplies each tile's matrices, and is several times faster at
  it than `einsum`; `x.swapaxes(1, 2)` transposes each tile.
- On a GPU, `float(x)`, `if x:`, `unique` and indexing with a mask make the host wait for the
  device. You need none of them.
"""

import numpy as np
from scipy import sparse

from wordvec.backend import Array, array_module


def band_weights(passages: Array, window: int) -> Array:
    """How much each word of a tile counts as the context of each centre.

    A tile covers B + 2m consecutive words: B centres, with a margin of m on each side. Centre i
    is therefore word i + m. word2vec draws a radius from 1 to m for each centre, and the weight
    is the chance that this radius reaches word j:

        band[t, i, j] = (m + 1 − distance) / m,    where distance = |j − (i + m)|,

    if 1 ≤ distance ≤ m and the two words are in the same passage. Otherwise it is 0.

    Args:
        passages: (T, B + 2m) ints, the passage number of each word.
        window: m, at least 1.

    Returns:
        (T, B, B + 2m) float32.

    Example:
        band_weights([[7, 7, 7, 7, 7, 8]], 2) has two centres, and is
        [[[0.5, 1, 0, 1, 0.5, 0],
          [0, 0.5, 1, 0, 1, 0]]].

    Read: Chapter 9, From loops to tiles.
    """
    ### BEGIN SOLUTION
    xp = array_module(passages)
    places = xp.arange(passages.shape[1], dtype=xp.float32)
    distance = abs(places - places[window:-window, None])
    reach = xp.maximum(window + 1 - distance, 0) * (distance > 0) / window
    return reach * (passages[:, window:-window, None] == passages[:, None, :])
    ### END SOLUTION


def noise_weights(pairs: Array, shared: int, negative: int) -> tuple[Array, Array]:
    """The weights of negative sampling, when a whole tile shares S noise words.

    The tile's columns are W words from the text, then the S noise words. A true pair should say
    yes, as often as `pairs` has it. Each true pair is also owed K noise words, which should say
    no; the S columns stand in for those in equal parts:

        positive[t, i, j] = pairs[t, i, j]                      for j < W, else 0
        negative[t, i, j] = (K / S) · Σ_w pairs[t, i, w]        for j ≥ W, else 0

    A noise word that happens to be a true context is treated like any other.

    Args:
        pairs: (T, B, W) floats, the weight of each true pair. For skip-gram it is the band.
        shared: S.
        negative: K.

    Returns:
        positive, negative: (T, B, W + S) floats each, with the dtype of `pairs`.

    Example:
        noise_weights([[[1, 0, 0.5]]], 2, 4) is ([[[1, 0, 0.5, 0, 0]]], [[[0, 0, 0, 3, 3]]]).

    Read: Chapter 9, From loops to tiles.
    """
    ### BEGIN SOLUTION
    xp = array_module(pairs)
    tiles, centers, words = pairs.shape
    yes, no = xp.zeros((2, tiles, centers, words + shared), dtype=pairs.dtype)
    yes[:, :, :words] = pairs
    # A product adds up short rows several times faster than `sum` does.
    no[:, :, words:] = pairs @ xp.full((words, 1), negative / shared, dtype=pairs.dtype)
    return yes, no
    ### END SOLUTION


def tile_loss(hidden: Array, outputs: Array, positive: Array, negative: Array) -> Array:
    """The loss of a batch of tiles. Negative sampling and the tree both take this form.

    With the scores s[t, i, j] = hidden[t, i] · outputs[t, j] and natural logarithms,

        J = − Σ_{t, i, j} ( positive · log σ(s) + negative · log σ(−s) ).

    It is a sum, not a mean, and must stay right for scores as large as ±1000. Both weights of
    one score may be above 0.

    Args:
        hidden: (T, B, d) floats.
        outputs: (T, C, d) floats.
        positive: (T, B, C) floats, none below 0.
        negative: (T, B, C) floats, none below 0.

    Returns:
        One number, as `.sum()` gives it. Do not turn it into a Python float.

    Example:
        tile_loss([[[1, 2]]], [[[2, -1], [1, 0]]], [[[1, 0]]], [[[0, 2]]]) has scores 0 and 1,
        and is 3.3197.

    Read: Chapter 9, From loops to tiles.
    """
    ### BEGIN SOLUTION
    xp = array_module(hidden)
    scores = hidden @ outputs.swapaxes(1, 2)
    return (positive * xp.logaddexp(0, -scores) + negative * xp.logaddexp(0, scores)).sum()
    ### END SOLUTION


def tile_gradients(
    hidden: Array, outputs: Array, positive: Array, negative: Array
) -> tuple[Array, Array]:
    """The gradients of `tile_loss`, in three matrix products.

    Find ∂J/∂s for every score first; each gradient is then one product away. They must stay
    right for scores as large as ±1000: σ(s) = (1 + tanh(s / 2)) / 2 is both safe and quick.
    Do not work out the loss here. It costs more than the gradients, and training seldom needs it.

    Args:
        hidden, outputs, positive, negative: as for `tile_loss`.

    Returns:
        grad_hidden: (T, B, d), the gradient of J with respect to `hidden`.
        grad_outputs: (T, C, d), with respect to `outputs`.

    Example:
        With the arguments of the example in `tile_loss`, it is
        ([[[0.4621, 0.5]]], [[[-0.5, -1], [1.4621, 2.9242]]]).

    Read: Chapter 9, From loops to tiles.
    """
    ### BEGIN SOLUTION
    xp = array_module(hidden)
    scores = hidden @ outputs.swapaxes(1, 2)
    sigmoid = (xp.tanh(scores * 0.5) + 1) * 0.5
    errors = (positive + negative) * sigmoid - positive
    return errors @ outputs, errors.swapaxes(1, 2) @ hidden
    ### END SOLUTION


def sum_repeated(gradients: Array, slots: Array, count: int) -> Array:
    """Add up the gradients that belong to the same row of a table.

    A step looks some rows up many times. The trainer numbers the different ones from 0, and
    `slots` gives that number for each look-up:

        sums[r] = Σ gradients[i] over all i with slots[i] = r.

    `xp.add.at` is right everywhere, and on a GPU it is also the quick way. On NumPy it is over
    ten times slower than multiplying by a `sparse` matrix that has a single 1 in each column,
    and would take most of the training time. So this one task may ask whether `xp is np`.

    Args:
        gradients: (n, d) floats.
        slots: (n,) ints from 0 to count − 1, in any order.
        count: the number of rows to return. A row that no slot names is zero.

    Returns:
        (count, d) floats, a dense array.

    Example:
        sum_repeated([[1, 2], [3, 4], [5, 6]], [1, 0, 1], 3) is [[3, 4], [6, 8], [0, 0]].

    Read: Chapter 9, Repeated rows and One source for CPU and GPU.
    """
    ### BEGIN SOLUTION
    xp = array_module(gradients)
    if xp is np:
        ones = np.ones(len(slots), dtype=gradients.dtype)
        column_starts = np.arange(len(slots) + 1, dtype=np.int32)
        return sparse.csc_array((ones, slots, column_starts), (count, len(slots))) @ gradients
    sums = xp.zeros((count, gradients.shape[1]), dtype=gradients.dtype)
    xp.add.at(sums, slots, gradients)
    return sums
    ### END SOLUTION


def adagrad_update(table: Array, squares: Array, rows: Array, sums: Array, rate: float) -> None:
    """Row-wise AdaGrad: move some rows of a table, each at its own rate, in place.

    For row w = rows[r], with gradient g = sums[r], first

        squares[w] += Σ_k g_k²        (the sum over the d entries, not the mean)

    and then, with that new value,

        table[w] −= rate · g / √squares[w].

    No row can then move further than `rate`, however often the step looked it up. `squares`
    starts above 0, so add no ε. Touch only these rows: the table is far larger than the step.

    Args:
        table: (rows in all, d) floats, changed in place.
        squares: (rows in all,) positive floats, changed in place.
        rows: (n,) ints, all different.
        sums: (n, d) floats, the gradient of each of those rows.
        rate: the learning rate.

    Example:
        With table [[1, 1], [1, 1]] and squares [11, 11], the call with rows [1], sums [[3, 4]]
        and rate 0.6 leaves table [[1, 1], [0.7, 0.6]] and squares [11, 36].

    Read: Chapter 9, Why big steps diverge.
    """
    ### BEGIN SOLUTION
    xp = array_module(table)
    totals = squares.take(rows) + (sums[:, None] @ sums[:, :, None]).ravel()
    squares[rows] = totals
    moves = sums * (-rate / xp.sqrt(totals))[:, None]
    moves += table.take(rows, axis=0)  # `take` is about twice as fast as table[rows]
    table[rows] = moves
    ### END SOLUTION


def output_step(
    hidden: Array,
    output_vectors: Array,
    squares: Array,
    rows: Array,
    slots: Array,
    positive: Array,
    negative: Array,
    rate: float,
) -> Array:
    """The output side of a step, for every model: update the output table in place.

    Column j of tile t is row rows[slots[t, j]] of `output_vectors`. Look the columns up, take
    the gradients of the tiles, add up those of each row, and give each row one AdaGrad update.
    Use your last three functions.

    Args:
        hidden: (T, B, d) floats.
        output_vectors: (rows in all, d) floats, changed in place.
        squares: (rows in all,) positive floats, changed in place.
        rows: (n,) ints, all different. There may be some that no slot names.
        slots: (T, C) ints from 0 to n − 1.
        positive, negative: (T, B, C) floats, as for `tile_loss`.
        rate: the learning rate.

    Returns:
        grad_hidden: (T, B, d), taken with the output vectors as they were before the update.

    Example:
        With hidden [[[0, 4]]], output_vectors [[9, 9], [2, 0]], squares [9, 9], rows [1],
        slots [[0, 0]], positive [[[1, 1]]], negative [[[0, 0]]] and rate 0.5, it returns
        [[[-2, 0]]], and leaves output_vectors [[9, 9], [2, 0.4]] and squares [9, 25].

    Read: Chapter 9, Repeated rows.
    """
    ### BEGIN SOLUTION
    outputs = output_vectors.take(rows.take(slots), axis=0)
    grad_hidden, grad_outputs = tile_gradients(hidden, outputs, positive, negative)
    sums = sum_repeated(grad_outputs.reshape(slots.size, -1), slots.ravel(), len(rows))
    adagrad_update(output_vectors, squares, rows, sums, rate)
    return grad_hidden
    ### END SOLUTION


def cbow_hidden(band: Array, inputs: Array) -> tuple[Array, Array]:
    """CBOW's input side: each centre's hidden vector is the weighted mean of its context.

        shares[t, i, j] = band[t, i, j] / Σ_w band[t, i, w]
        hidden[t, i]    = Σ_j shares[t, i, j] · inputs[t, j]

    A centre whose weights are all 0 has no context: its shares and its hidden vector are 0. The
    weights of any other centre may add up to less than 1.

    Args:
        band: (T, B, W) floats, none below 0.
        inputs: (T, W, d) floats, the input vectors of each tile's W words, margins included.

    Returns:
        hidden: (T, B, d) floats.
        shares: (T, B, W) floats, which `cbow_gradients` will need.

    Example:
        cbow_hidden([[[1.5, 0.5], [0, 0]]], [[[4, 0], [0, 8]]]) is
        ([[[3, 2], [0, 0]]], [[[0.75, 0.25], [0, 0]]]).

    Read: Chapter 9, Tiles for CBOW.
    """
    ### BEGIN SOLUTION
    xp = array_module(band)
    totals = band @ xp.ones((band.shape[2], 1), dtype=band.dtype)
    shares = band / xp.where(totals > 0, totals, 1)
    return shares @ inputs, shares
    ### END SOLUTION


def cbow_gradients(shares: Array, grad_hidden: Array) -> Array:
    """Carry the gradient back through `cbow_hidden`, to the tile's input vectors.

    A word is in the context of several centres, and collects from each of them. This is the true
    gradient: the division by the size of the context stays in.

    Args:
        shares: (T, B, W) floats, from `cbow_hidden`.
        grad_hidden: (T, B, d) floats, the gradient of the loss with respect to `hidden`.

    Returns:
        (T, W, d) floats, the gradient with respect to `inputs`.

    Example:
        cbow_gradients([[[0.75, 0.25], [0, 1]]], [[[4, 8], [1, 1]]]) is [[[3, 6], [2, 3]]].

    Read: Chapter 9, Tiles for CBOW.
    """
    ### BEGIN SOLUTION
    return shares.swapaxes(1, 2) @ grad_hidden
    ### END SOLUTION


def tree_weights(leaves: Array, first: Array, middle: Array, end: Array) -> tuple[Array, Array]:
    """The weights of the hierarchical softmax, for a tile whose columns are inner nodes.

    Number the leaves from left to right. The leaves below a node are then a run of numbers:
    those from `first` up to `middle` lie to its left, and those from `middle` up to `end` to its
    right. A left turn has probability σ(s), so for the word that example i is to predict,

        positive[t, i, j] = 1 if first[t, j] ≤ leaves[t, i] < middle[t, j], else 0
        negative[t, i, j] = 1 if middle[t, j] ≤ leaves[t, i] < end[t, j], else 0.

    A node off the word's path gets neither. Padding needs no special care: a padded example has
    leaf −1, and a padded column has first = middle = end.

    Args:
        leaves: (T, B) ints, the leaf of each example's word.
        first, middle, end: (T, C) ints.

    Returns:
        positive, negative: (T, B, C) float32 each.

    Example:
        Four leaves; the columns are the root, its left child and its right child.
        tree_weights([[1, 2]], [[0, 0, 2]], [[2, 1, 3]], [[4, 2, 4]]) is
        ([[[1, 0, 0], [0, 0, 1]]], [[[0, 1, 0], [1, 0, 0]]]).

    Read: Chapter 9, Tiles for the tree.
    """
    ### BEGIN SOLUTION
    leaf = leaves[:, :, None]
    before_middle = leaf < middle[:, None, :]
    left = before_middle & (leaf >= first[:, None, :])
    right = ~before_middle & (leaf < end[:, None, :])
    return left.astype(np.float32), right.astype(np.float32)
    ### END SOLUTION
