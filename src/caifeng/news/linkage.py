"""Average linkage that can go on from groups of any size."""

import numpy as np
from numpy.typing import NDArray


def average_linkage(similarity: NDArray[np.float32], sizes: NDArray[np.float32], threshold: float) -> NDArray[np.intp]:
    """For each group, the first of the groups that it ends up with. Both arrays are overwritten.

    It follows a chain of nearest neighbours until two are each other's, which takes quadratic time in all.
    """
    labels = np.arange(len(sizes))
    np.fill_diagonal(similarity, -1)
    for start in range(len(sizes)):
        chain = [start]
        while chain:
            last = chain[-1]
            nearest = int(similarity[last].argmax())
            if similarity[last, nearest] < threshold:
                chain.pop()
            elif len(chain) > 1 and similarity[last, chain[-2]] >= similarity[last, nearest]:
                kept, gone = sorted((chain.pop(), chain.pop()))
                merged = sizes[kept] * similarity[kept] + sizes[gone] * similarity[gone]
                sizes[kept] += sizes[gone]
                similarity[kept] = similarity[:, kept] = merged / sizes[kept]
                similarity[gone] = similarity[:, gone] = similarity[kept, kept] = -1
                labels[labels == gone] = kept
                chain = chain or [start]
            else:
                chain.append(nearest)
    return labels
