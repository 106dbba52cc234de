"""A report's sections on the model and on the preprocessing."""

from rockdash.analysis import explain, glossary, ranking, signals, statements
from rockdash.analysis.ground import Ground
from rockdash.analysis.review import cycle_view
from rockdash.evaluation import scores
from rockdash.families.prototypes import PrototypeFamily
from rockdash.language import tr
from rockdash.plots import comparisons, tables, theme
from rockdash.plots import prototypes as prototype_plots
from rockdash.plots import scores as score_plots
from rockdash.plots import signals as signal_plots
from rockdash.plots.traces import stage_traces
from rockdash.project import Project, Run
from rockdash.report.blocks import Block


def scores_blocks(project: Project, run: Run) -> list[Block]:
    text = " ".join([tr(glossary.RED_CELLS), *run.notes])
    board = tables.leaderboard(ranking.leaderboard(ranking.rivals(project, run)))
    worsening = (
        [Block(tr("Worsening ground"), tr(glossary.CHANGES), table=tables.changes(run))]
        if len(run.change_scores)
        else []
    )
    return [
        *worsening,
        Block(
            tr("Confusion matrix of {run}", run=run.label),
            text,
            score_plots.confusion_matrix(run.confusion, run.scheme),
        ),
        Block(table=tables.class_scores(run)),
        Block(tr("Models and baselines on the same samples"), tr(glossary.BALANCED), table=board),
    ]


def confidence_blocks(run: Run) -> list[Block]:
    bins = scores.reliability(run.held_out, run.scheme)
    return [
        Block(tr("Sₖ by class"), tr(glossary.S_K), score_plots.s_k_by_class(run)),
        Block(tr("Are the probabilities honest?"), statements.of_calibration(run), comparisons.reliability(bins)),
    ]


def prototypes_blocks(project: Project) -> list[Block]:
    candidates = [run for run in project.runs() if isinstance(run.family, PrototypeFamily)]
    if not candidates:
        return []
    run = max(candidates, key=lambda run: (run.id == project.manifest.run_in_use, run.recipe.model == "swspc", run.id))
    text = (
        (
            tr("From {run}.", run=run.title)
            if run.id == project.manifest.run_in_use
            else tr("From {run}, which is not the model in use.", run=run.title)
        )
        + " "
        + tr(glossary.SPEARMAN)
    )
    features, classes = explain.training_rows(run)
    profiles = prototype_plots.prototype_profiles(
        explain.prototypes(run, scaled=True), explain.scale(run, features), classes, theme.run_colours(run)
    )
    return [
        Block(tr("Weights"), text, table=tables.weights(run)),
        Block(tr("Prototypes"), f"{tr(glossary.PROTOTYPE)} {tr(glossary.BANDS)}", profiles, tables.prototypes(run)),
    ]


def stages_blocks(project: Project, ground: Ground) -> list[Block]:
    rule, logged = project.settings.stage_rule, ground.cycles.dropna(subset="log_cycle")
    if ground.cycles.empty:
        return []
    if logged.empty:
        return [
            Block(text=tr("The cycles came as one row each. Their stable stages were cut before they were imported."))
        ]
    limit = (
        f"{rule.threshold:g} mm/min"
        if rule.rule == "fixed"
        else tr("{share:.0%} of the cycle's plateau", share=rule.plateau_share)
    )
    typical = logged.sort_values("stable_seconds").iloc[len(logged) // 2]
    kept, hours = logged[["stable_seconds", "seconds"]].sum() / 3600
    without, number = (logged["stable_seconds"] == 0).sum(), typical["cycle"]
    text = tr(
        "A stable stage starts once the penetration rate has stayed above {limit} for {hold:g} s, and "
        "ends once it has stayed at or below that for as long. This kept {kept:,.1f} of {hours:,.1f} "
        "hours of boring; {without:,} of {count:,} cycles had no stable stage. Cycle {number}, of median "
        "length, is shown.",
        limit=limit,
        hold=rule.hold,
        kept=kept,
        hours=hours,
        without=without,
        count=len(logged),
        number=number,
    )
    return [Block(text=text, chart=stage_traces(cycle_view(project, typical), after=False))]


def cleaning_blocks(project: Project) -> list[Block]:
    recording = signals.usable(project)[0]
    filled, cut = recording.cleaned(project.settings)
    text = tr(
        "Loading and unloading are trimmed, short gaps are filled, and windows with an outlier are "
        "dropped. Windows overlap by half. {name} is shown, with {count} windows of {length:.3g} s.",
        name=recording.name,
        count=len(cut.starts),
        length=cut.length / recording.rate,
    )
    return [Block(text=text, chart=signal_plots.waveforms(filled, recording.rate, cut, None))]


def spectrograms_blocks(project: Project) -> list[Block]:
    axis, settings = signals.signals_in(project)[0], project.settings
    if not axis.startswith("vibration") or len(signals.shared_knots(project, axis, settings)) < 3:
        return []
    classes, having = signals.by_class(project, axis), signals.usable(project, axis)
    firsts = [members[0] for members in classes.values()] or having
    pictures = [signals.recording_spectrogram(r, axis, settings) for r in dict.fromkeys([firsts[0], firsts[-1]])]
    colours, knots = theme.class_colours(project.extract().scheme), signals.shared_knots(project, axis, settings)
    bank = signal_plots.bank_over_spectra(signals.mean_spectra(project, axis, settings), colours, knots)
    return [
        Block(
            text=tr("Vibration power density on one colour scale."),
            chart=signal_plots.spectrograms(pictures, tr("Time (s)")),
        ),
        Block(tr("Mean spectrum of each class, over the filter bank"), chart=bank),
    ]
