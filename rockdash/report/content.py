"""Putting a report together from a project."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial

from rockdash.analysis import statements
from rockdash.analysis.ground import Ground, ground_of
from rockdash.errors import RockdashError
from rockdash.language import N_, Labels, speaking, tr, trn
from rockdash.project import Project
from rockdash.project.classify import never_seen
from rockdash.report import evidence, geology, provenance, summary
from rockdash.report.blocks import Block, Report, Section
from rockdash.report.scope import Scope, within

KINDS = Labels(
    {N_("weekly"): N_("Weekly report"), N_("ground"): N_("Ground conditions"), N_("model"): N_("Model report")}
)
OPTIONAL = Labels(
    {
        "profile": N_("Section"),
        "design": N_("Design against actual"),
        "progress": N_("Progress"),
        "warnings": N_("Warnings"),
        "mapping": N_("Face log"),
        "scores": N_("Held-out scores"),
        "confidence": N_("Confidence"),
        "prototypes": N_("Weights and prototypes"),
        "preprocessing": N_("Preprocessing"),
        "spectrograms": N_("Spectrograms"),
    }
)
SECTIONS = {
    "weekly": ("profile", "design", "progress", "warnings"),
    "ground": ("profile", "design", "progress", "warnings", "mapping", "preprocessing"),
    "model": ("scores", "confidence", "prototypes", "preprocessing", "spectrograms"),
}
LONGEST_COMMENTS = 1200  # characters, which the weekly report's last page has room for


@dataclass(frozen=True)
class Order:
    """Which report is wanted. Without a `kind`, a tunnel gets the weekly one."""

    scope: Scope = field(default_factory=Scope)
    kind: str | None = None
    sections: Collection[str] = tuple(OPTIONAL)
    author: str = ""
    comments: str = ""
    language: str | None = None  # by default the one that is being spoken


def scoped_ground(project: Project, scope: Scope) -> Ground | None:
    """The ground that a report covers; None for a rig."""
    if not project.manifest.data_files or not len(project.extract()):
        raise RockdashError(tr("There is nothing to report yet. Add tunnelling data or recordings first."))
    if project.manifest.is_rig and scope != Scope():
        raise RockdashError(tr("A rig project has no chainage or dates to choose a range from."))
    return None if project.manifest.is_rig else within(ground_of(project), scope)


def marks(project: Project) -> list[tuple[str, str]]:
    """What a reader must know before any figure, each in two words and in a sentence."""
    found = [(tr("Synthetic data."), tr("These figures come from a simulation, and say nothing about real rock."))]
    found *= project.manifest.synthetic
    if project.manifest.runs:
        run = project.run()
        if run.recipe.validation == "paper":
            found.append(
                (
                    tr("Optimistic validation."),
                    tr("The model was scored as in its paper; on new ground it will do worse."),
                )
            )
        if problem := project.why_no_answers():
            found.append((tr("No predictions."), problem))
        elif changes := run.changes_since(project.manifest):
            found.append((tr("Old model."), statements.of_changes(run, changes)))
        found += [(tr("Earlier model."), run.remark)] * run.is_retired
    return found


def _kind(project: Project, order: Order) -> str:
    if unknown := set(order.sections) - set(OPTIONAL):
        raise RockdashError(
            tr(
                'There is no section "{unknown}". Choose from: {optional}.',
                unknown=min(unknown),
                optional=", ".join(OPTIONAL),
            )
        )
    kinds = ["model"] if project.manifest.is_rig else list(KINDS)
    if order.kind not in (None, *kinds):
        raise RockdashError(
            tr(
                'This project has no report of the kind "{kind}". Choose from: {kinds}.',
                kind=order.kind,
                kinds=", ".join(kinds),
            )
        )
    if len(order.comments) > LONGEST_COMMENTS:
        raise RockdashError(
            tr(
                "The comments have {count:,} characters. Shorten them to {longest_comments:,}.",
                count=len(order.comments),
                longest_comments=LONGEST_COMMENTS,
            )
        )
    return order.kind or kinds[0]


def build_report(project: Project, order: Order) -> Report:
    """One of the three reports, with those of its chosen sections that the project can fill."""
    with speaking(order.language):
        return _report(project, order)


def _report(project: Project, order: Order) -> Report:
    kind, ground = _kind(project, order), scoped_ground(project, order.scope)
    samples, run, brief = project.extract(), project.run_that_fits(), kind == "weekly"
    makers: dict[str, Callable[[], list[Block]]] = {
        "prototypes": lambda: evidence.prototypes_blocks(project),
        "preprocessing": lambda: (
            evidence.stages_blocks(project, ground) if ground else evidence.cleaning_blocks(project)
        ),
    }
    if run:
        makers |= {
            "scores": partial(evidence.scores_blocks, project, run),
            "confidence": partial(evidence.confidence_blocks, run),
        }
    if ground:
        makers |= {
            "profile": partial(geology.the_section, project, ground, brief),
            "design": partial(geology.against_design, ground, brief),
            "progress": partial(geology.the_progress, ground, brief),
            "warnings": partial(geology.warnings, ground, brief),
            "mapping": partial(geology.mapping, ground),
        }
    else:
        makers["spectrograms"] = partial(evidence.spectrograms_blocks, project)
    wanted = [name for name in SECTIONS[kind] if name in order.sections and name in makers]
    body = [Section(OPTIONAL[name], blocks) for name in wanted if (blocks := makers[name]())]
    on_data = (
        [statements.of_collapses(ground), statements.of_checking(samples.origin, ground.cycles.index)] if ground else []
    )
    trust = summary.trust(run, never_seen(run, samples) if run else [], " ".join(filter(None, on_data)))
    if ground and kind != "model":
        opening, picture = geology.briefing(project, ground), body[: brief and "profile" in wanted]
        for figure in (block.chart for section in picture for block in section.blocks if block.chart):
            figure["layout"]["height"] = min(figure["layout"]["height"], _room(project, opening))
        met = Section(tr("Summary"), [summary.ground_met(ground, brief)])
        sections = [*opening, *picture, met, *body[len(picture) :], Section(tr("Trust"), [trust])]
    else:
        tested = [] if ground else [summary.recordings_made(samples, project.classify() if run else None)]
        sections = [Section(tr("Summary"), [*tested, trust]), *body]
    if order.comments.strip():
        paragraphs = [line for line in order.comments.splitlines() if line.strip()]
        paragraphs = paragraphs if len(paragraphs) <= 12 or not brief else [" · ".join(paragraphs)]
        sections.append(Section(tr("The geologist's comments"), [Block(text=text) for text in paragraphs]))
    if not brief:
        check = tr("The command rockdash verify recomputes the model from the project's stored data.")
        facts = Block(text=check, table=provenance.facts(project, order.scope))
        sections.append(
            Section(tr("What made this report"), [facts, Block(tr("Input files"), table=provenance.inputs(project))])
        )
    title = tr(
        "{project}: {report}",
        project=project.path.name,
        report=KINDS[kind].lower() if ground else tr("cutting test report"),
    )
    subtitle = _subtitle(ground) + f" · {order.author.strip()}" * bool(order.author.strip())
    return Report(title, subtitle, marks(project), sections)


def _room(project: Project, opening: list[Section]) -> int:
    """The height (px) that is left for the section on the first A4 page."""
    texts = [*map(" ".join, marks(project)), *(block.text for section in opening for block in section.blocks)]
    return max(820 - sum(14 + 17 * (1 + len(text.encode("gb18030")) // 105) for text in texts), 400)


def _subtitle(ground: Ground | None) -> str:
    if ground is None:
        return tr("Rock class from thrust, torque and vibration")
    parts = [trn("{count:,} cycle", "{count:,} cycles", len(ground.cycles))]
    if ground.by_chainage:
        start, end = ground.extent[:: -1 if ground.backwards else 1]
        inward = -1e-4 if ground.backwards else 1e-4
        through = any(ground.extent[0] < place < ground.extent[1] for place in ground.stationing.breaks)
        first, last = ground.stationing.label(start + inward), ground.stationing.name(end - inward)
        span = tr("{low} to {high}", low=first[0].upper() + first[1:].removesuffix(" m"), high=last)
        parts.insert(0, span + tr(", through a chainage equation") * through)
    if len(time := ground.cycles["time"].dropna()):
        parts.append(tr("{low} to {high}", low=time.min().date(), high=time.max().date()))
    return " · ".join(parts)
