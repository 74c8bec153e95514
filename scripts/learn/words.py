"""Scores words by what followed them in training, so that trees can split on their meaning.

A word's score is the mean over groups of programs, shrunk towards 0, so one program that uses it
a thousand times counts little more than one that uses it twice. A training row sees only the
scores that the other groups give, just as a new program will.
"""

from dataclasses import dataclass

import numpy as np

from learn.samples import Floats, Ints

SHRINKAGE = 3.0  # in groups
LEAST_GROUPS = 2


@dataclass
class Lexicon:
    hashes: Ints  # sorted
    scores: Floats

    def look_up(self, hashes: Ints) -> Floats:
        if len(self.hashes) == 0:
            return np.zeros(len(hashes), np.float32)
        at = np.minimum(np.searchsorted(self.hashes, hashes), len(self.hashes) - 1)
        return np.where(self.hashes[at] == hashes, self.scores[at], np.float32(0))


def fit(hashes: Ints, groups: Ints, outcomes: Floats) -> tuple[Lexicon, Floats]:
    """Takes an entry for each use of a word. Gives the scores, and each use's from other groups."""
    pairs, pair_of = np.unique(hashes.astype(np.int64) << 24 | groups, return_inverse=True)
    words, word_of = np.unique(pairs >> 24, return_inverse=True)
    uses = np.bincount(pair_of)
    trust = uses / (uses + 1.0)
    evidence = trust * np.bincount(pair_of, outcomes) / uses
    group_count = np.bincount(word_of)
    all_trust, all_evidence = np.bincount(word_of, trust), np.bincount(word_of, evidence)

    others = (all_evidence[word_of] - evidence) / (all_trust[word_of] - trust + SHRINKAGE)
    others[group_count[word_of] - 1 < LEAST_GROUPS] = 0
    kept = group_count >= LEAST_GROUPS
    scores = (all_evidence / (all_trust + SHRINKAGE))[kept].astype(np.float32)
    return Lexicon(words[kept].astype(np.uint32), scores), others[pair_of].astype(np.float32)
