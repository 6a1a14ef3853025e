"""The peer: the page that one would write with Streamlit, Plotly and scikit-learn."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from sklearn.datasets import make_blobs
from sklearn.neighbors import KNeighborsClassifier

X, y = make_blobs(54, centers=3, cluster_std=2.5, random_state=0)
metric = st.sidebar.selectbox("Metric", ["euclidean", "manhattan"])
xs, ys = (np.linspace(low, high, 512) for low, high in zip(X.min(axis=0), X.max(axis=0), strict=True))
pixels = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
regions = KNeighborsClassifier(5, metric=metric, n_jobs=-1).fit(X, y).predict(pixels).reshape(512, 512)
traces = [
    go.Heatmap(x=xs, y=ys, z=regions, showscale=False, opacity=0.4),
    go.Scatter(x=X[:, 0], y=X[:, 1], mode="markers", marker_color=y),
]
st.plotly_chart(go.Figure(traces, {"height": 600}))
