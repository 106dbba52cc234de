"""The least that a Streamlit app with a Plotly chart can be."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

st.title("One chart")
st.plotly_chart(go.Figure(go.Scatter(y=pd.Series(range(1000)) % 37)))
