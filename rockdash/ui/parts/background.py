"""Showing the job that runs in the background."""

import streamlit as st

from rockdash.escaping import markdown
from rockdash.language import tr
from rockdash.project import Job, Project, Status
from rockdash.ui.parts import notices


def _time_left(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return " · " + (
        tr("about {minutes:.0f} min left", minutes=seconds / 60)
        if seconds > 90
        else tr("about {seconds} s left", seconds=max(5, round(seconds / 5) * 5))
    )


@st.fragment(run_every=0.5)
def _follow(job: Job) -> None:
    if not (status := job.status()).active:
        st.rerun()
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        text = tr("Cancelling") if job.cancelled else status.text + _time_left(status.seconds_left)
        st.progress(min(status.share, 1.0), markdown(tr("{subject}: {text}", subject=job.request.title, text=text)))
        st.button(tr("Cancel"), on_click=job.cancel, disabled=job.cancelled)
    st.caption(tr("You can leave this page or refresh it; the work goes on."))


def _kept(project: Project, job: Job, status: Status) -> str:
    """What a training that stopped early has left behind."""
    in_use = project.manifest.run_in_use
    titles = [project.run(run).title + tr(", which is now in use") * (run == in_use) for run in status.runs]
    return " " + (
        tr("It had finished {runs}.", runs=tr("; ").join(titles))
        if titles
        else tr("It made no run.") * bool(job.request.recipes)
    )


def show(project: Project) -> Status | None:
    """Progress with a cancel button while a job runs, or why it gave nothing. Returns how it stands."""
    if (job := project.latest_job()) is None:
        return None
    status = job.status()
    if status.active:
        _follow(job)
    elif status.state == "failed":
        notices.error(
            tr("{job} failed. {cause}", job=job.request.title, cause=status.text) + _kept(project, job, status)
        )
    elif status.state == "cancelled":
        st.info(markdown(tr("{job} was cancelled.", job=job.request.title) + _kept(project, job, status)))
    return status


@st.fragment(run_every=2)
def _glance(job: Job) -> None:
    if (status := job.status()).active:
        st.progress(min(status.share, 1.0), markdown(job.request.title))
    else:
        ends = {"done": tr("done"), "failed": tr("failed"), "cancelled": tr("cancelled")}
        st.caption(markdown(f"{job.request.title}: {ends[status.state]}."))


def in_sidebar(project: Project) -> None:
    if (job := project.latest_job()) and job.status().active:
        _glance(job)
