"""Reports, and what notebooks show of results."""

from collections.abc import Iterable, Sequence
from html import escape

from . import _native
from ._messages import in_python_terms


def html_summary(heading: str, lines: Sequence[Sequence[str]], notes: Iterable[str]) -> str:
    rows = "".join(
        "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in line) + "</tr>"
        for line, tag in zip(lines, ["th", *["td"] * len(lines)], strict=False)
    )
    paragraphs = "".join(f"<p>{escape(note)}</p>" for note in notes)
    return f"<div><p><b>{escape(heading)}</b></p><table>{rows}</table>{paragraphs}</div>"


def html_text(text: str) -> str:
    return f"<pre>{escape(text)}</pre>"


class Report:
    """Findings with their figures and statistics. A notebook shows the whole page."""

    def __init__(self, native: _native.Report) -> None:
        self._native = native
        self.text: str = in_python_terms(native.text)
        """The short form, as the program prints it."""
        self.files: dict[str, bytes] = native.files
        """What `save` would write of it, by name: report.html, figures and tables."""

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        page = escape(self.files["report.html"].decode())
        return f'<iframe sandbox srcdoc="{page}" style="width:100%;height:80vh;border:0"></iframe>'
