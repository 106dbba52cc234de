"""A slider over five traces of 4,000 points, the ordinary way."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from plotly.subplots import make_subplots

st.set_page_config(layout="wide")
st.title("Plain chart")
threshold = st.slider("Threshold (mm/min)", 0.0, 80.0, 10.0, 0.5)
time = pd.date_range("2026-01-01", periods=4000, freq="s")
figure = make_subplots(rows=5, shared_xaxes=True)
for row, values in enumerate(np.random.default_rng(0).normal(60, 5, (5, 4000)), start=1):
    figure.add_trace(go.Scatter(x=time, y=values), row, 1)
figure.add_trace(go.Scatter(x=time[[0, -1]], y=[threshold] * 2, name="Threshold"), 1, 1)
st.plotly_chart(figure.update_layout(height=560))
