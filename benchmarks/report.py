"""The result type of every benchmark, and its text output."""

type Report = dict[str, object]
"""A JSON-serializable mapping of names to figures or to nested reports."""


def print_report(report: Report, indent: str = "") -> None:
    """Print one figure per line, indenting nested reports."""
    for name, value in report.items():
        if isinstance(value, dict):
            print(f"{indent}{name}")
            print_report(value, indent + "  ")
        elif isinstance(value, float):
            print(f"{indent}{name}: {value:,.0f}" if value >= 1000 else f"{indent}{name}: {value:.4g}")
        else:
            print(f"{indent}{name}: {value}")
