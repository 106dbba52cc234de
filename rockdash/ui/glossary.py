"""Help texts for the terms that the pages use."""

ACCURACY = "The share of held-out samples whose predicted class is the mapped one."
BALANCED = "The mean of each class's recall, so that rare classes count as much as common ones."
UNSAFE = "The share of held-out samples called better rock than was mapped. Too little support would follow."
S_K = (
    "Sₖ is 2 × (1 − the probability given to the mapped class): 0 is sure and right, 2 is sure and wrong. It needs "
    "the mapped class, so it is not a confidence for new ground."
)
SPEARMAN = (
    "Spearman's ρ says how steadily a channel rises (+) or falls (−) from the first class to the last. Its size "
    "is the channel's weight in SW-SPC's distance."
)
PROTOTYPE = "A prototype is the typical sample that stands for a class. New ground gets the class of the nearest one."
VALIDATIONS = {
    "forward": (
        "Forward, as on site",
        "The model is refitted along the drive and predicts only ground ahead of what it has learned from.",
    ),
    "blocks": (
        "Blocks",
        "Five contiguous stretches are held out in turn. The model may learn from ground ahead of them.",
    ),
    "paper": (
        "As in the paper (optimistic)",
        "Neighbouring cycles are merged by their mapped class and split at random. New ground allows neither, so "
        "the score is optimistic.",
    ),
}
