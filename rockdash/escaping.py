"""One escaper for each kind of output, so that users' text stays text."""

import html
import re

import pandas as pd


def markdown(text: object) -> str:
    """Text that Streamlit shows letter for letter."""
    # Links, emoji codes and arrows are found after escapes are resolved, so a word joiner breaks them up.
    broken = re.sub(
        r"(?<=[:@])(?=\D)(?=\S)|(?<=www)(?=\.)|(?<=[-<>])(?=[->=])", "\u2060", str(text), flags=re.IGNORECASE
    )
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", broken)


def chart_text(text: object) -> str:
    """Text that Plotly shows letter for letter, in labels and in hover templates."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def csv_text(table: pd.DataFrame) -> str:
    """CSV in which no cell or header can start a spreadsheet formula."""
    formula = r"^([=+\-@\t\r])"
    safe = table.rename(columns=lambda name: re.sub(formula, r"'\1", str(name)))
    for name, column in safe.items():
        if pd.api.types.is_bool_dtype(column):
            safe[name] = column.map({True: "true", False: "false"})
        elif column.dtype.kind == "O":
            safe[name] = column.astype("str").str.replace(formula, r"'\1", regex=True)
    return safe.to_csv(index=False, lineterminator="\n", float_format="%.10g")
