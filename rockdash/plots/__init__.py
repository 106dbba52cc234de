"""Functions that return Plotly figures.

A figure is a plain dictionary, which `plotly.graph_objects.Figure` accepts. Building one takes a
fraction of the time that the validating classes need, and that time is spent on every slider move.
"""
