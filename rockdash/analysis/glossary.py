"""The terms, explained in the same words on a page and in a report."""

from rockdash.language import N_, Labels, listed, tr

ACCURACY = N_("The share of held-out samples whose predicted class is the mapped one.")
BALANCED = N_(
    "Balanced accuracy is the mean of each class's recall, so that rare classes count as much as common ones."
)
UNSAFE = N_("The share of held-out samples called better rock than was mapped. Too little support would follow.")
RED_CELLS = N_("Red cells are unsafe errors: the rock was called better than it was mapped.")
BANDS = N_("Bands hold the middle half of each mapped class; a line outside its band stands for that class poorly.")
S_K = N_(
    "Sₖ is 2 × (1 − the probability given to the mapped class): 0 is sure and right, 2 is sure and "
    "wrong. It needs the mapped class, so it is not a confidence for new ground."
)
SPEARMAN = N_(
    "Spearman's ρ says how steadily a channel rises (+) or falls (−) from the first class to the "
    "last. Its size is the channel's weight in SW-SPC's distance."
)
PROTOTYPE = N_(
    "A prototype is the typical sample that stands for a class. New ground gets the class of the nearest one."
)
VALIDATIONS = Labels(
    {
        "forward": (
            N_("Forward, as on site"),
            N_("The model is refitted along the drive and predicts only ground ahead of what it has learned from."),
        ),
        "blocks": (
            N_("Blocks"),
            N_("Five contiguous stretches are held out in turn. The model may learn from ground ahead of them."),
        ),
        "paper": (
            N_("As in the paper (optimistic)"),
            N_(
                "Neighbouring cycles are merged by their mapped class and split at random. New ground allows "
                "neither, so the score is optimistic."
            ),
        ),
    }
)
RIG_VALIDATIONS = Labels(
    {
        "blocks": (
            N_("Whole tests held out"),
            N_("Each recording is predicted by a model that has never seen any part of it."),
        ),
        "paper": (
            N_("As in the paper (optimistic)"),
            N_(
                "A random fifth of the windows is held out. Their overlapping neighbours train, so the score is "
                "optimistic."
            ),
        ),
    }
)
WINDOW_LEAK = N_(
    "Windows of one test overlap, and share that test's offsets. Split at random, a model can score "
    "well by recognising the test, even if the rock leaves no trace in the signals. Only whole "
    "held-out tests show what it would do with new rock."
)
PER_CLASS = N_(
    "Precision: of the predictions of a class, the share that were right. Recall: of a mapped class, "
    "the share that was found. F1 joins the two."
)
SLAF = N_(
    "SLAF (spectrogram-based local amplification feature) is the vibration's mean energy in each "
    "triangular filter. The filters lie closer together where rocks differ most."
)
INDICES = N_(
    "FPI (field penetration index) and TPI (torque penetration index) are thrust and torque per "
    "cutter and per mm of penetration: both are high in strong, intact rock. Specific energy is the "
    "work per volume of rock. Torque ratio is the torque over what regular cutting would take."
)
WARNINGS = N_(
    "Red: torque per penetration is under 45% of the usual in two of the last three cycles. Amber: "
    "it is under 60%, has fallen suddenly or was often weak lately, or the guided model names worse "
    "rock. It needs no face log and no model. It shows where to look, and misses some weak ground."
)
CHANGES = N_(
    "A deterioration is a step of the face log to a worse class. A model flags it by naming worse "
    "rock than before, and the briefing by amber or red. An alert is false if no cycle in it is "
    "worse than the last mapped class."
)


def never_seen(classes: list[str]) -> str:
    return tr(
        "The model has never been trained on class {classes}, so it may not recognise such ground.",
        classes=listed(classes, "or"),
    )
