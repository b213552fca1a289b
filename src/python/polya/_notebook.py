"""What a notebook or a terminal shows: progress, a model's summary and the report."""

import sys
import time
from collections.abc import Iterable
from html import escape
from typing import Any

_SUMMARY_TOPICS = 100


class Report:
    """The report's page. A notebook shows it inline; `html` is its source."""

    def __init__(self, html: str) -> None:
        self.html = html

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles and scripts apart from the notebook's.
        return (
            '<iframe title="Topic model" sandbox="allow-scripts allow-downloads" '
            f'style="width:100%;height:800px;border:0" srcdoc="{escape(self.html)}"></iframe>'
        )

    def __repr__(self) -> str:
        return f"<Report of {len(self.html):,} characters>"


def summary_html(title: str, facts: Iterable[tuple[str, str]], topics: list[list[str]]) -> str:
    """`topics` has rows of number, share and words."""
    more = len(topics) - _SUMMARY_TOPICS
    return (
        f"<p><b>{escape(title)}</b></p>"
        + _table([["topic", "share", "top words"], *topics[:_SUMMARY_TOPICS]])
        + (f"<p>and {more} more topics</p>" if more > 0 else "")
        + f"<details><summary>Training</summary>{_table(facts)}</details>"
    )


def _table(rows: Iterable[Iterable[str]]) -> str:
    cell = '<td style="text-align:left">{}</td>'.format
    lines = ("<tr>" + "".join(cell(escape(text)) for text in row) + "</tr>" for row in rows)
    return f"<table>{''.join(lines)}</table>"


def _in_notebook() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel")


class Progress:
    """Shows a bar in a notebook, and lines on standard error elsewhere.

    With `verbose` None, only a notebook shows anything.
    """

    def __init__(self, verbose: int | None) -> None:
        self._notebook = _in_notebook()
        self.wanted = self._notebook if verbose is None else bool(verbose)
        self._pause = 0.2 if self._notebook else 2.0
        self._display: Any = None
        self._label: str | None = None
        self._first = (0.0, 0)
        self._shown = 0.0

    def say(self, lines: Iterable[str]) -> None:
        if self.wanted:
            print(*lines, sep="\n", file=sys.stdout if self._notebook else sys.stderr)

    def sweep(self, label: str, sweep: int, sweeps: int) -> None:
        now = time.monotonic()
        if label != self._label:
            self._label, self._first = label, (now, sweep)
        if now < self._shown + self._pause and sweep < sweeps:
            return
        self._shown = now
        text = f"{label}sweep {sweep} of {sweeps}"
        started, first_sweep = self._first
        if first_sweep < sweep < sweeps:
            text += f", {(now - started) / (sweep - first_sweep) * (sweeps - sweep):.0f} s left"
        if self._notebook:
            self._show(f'<progress value="{sweep}" max="{sweeps}"></progress> {escape(text)}')
        else:
            self.say([text])

    def _show(self, html: str) -> None:
        from IPython.display import HTML, display

        if self._display is None:
            self._display = display(HTML(html), display_id=True)
        else:
            self._display.update(HTML(html))
