"""Character n-grams as features, hashed so that they need no vocabulary and no segmentation."""

import numpy as np

from caifeng.learn.characters import Characters, Ints

LONGEST = 3
_MIX = np.uint32(0x9E3779B1)


def slots(characters: Characters, bits: int) -> Ints:
    """Row `n` holds the feature, below `2 ** bits`, of the `n + 1` characters that start at each position."""
    found = np.empty((LONGEST, characters.size), np.intp)
    hashes = np.ones(characters.size, np.uint32)
    for n, row in enumerate(found):
        hashes += characters.codes[n : n + characters.size]
        hashes *= _MIX
        hashes ^= hashes >> 15
        np.right_shift(hashes * _MIX, 32 - bits, out=row)
    return found
