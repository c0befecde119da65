"""The four verdicts on a claim, and the rule for a claim that is tested in many cases."""

from typing import NamedTuple, Self

import pandas as pd

from study.report import latex

HOLDS = "holds"
PARTLY_HOLDS = "partly holds"
DOES_NOT_HOLD = "does not hold"
UNTESTABLE = "cannot be tested"
_MIN_SUPPORTING_FRACTION = 0.75


def get_verdict(holds_fully: object, holds_partly: object = False) -> str:
    """Return the verdict on a claim, given the truth values `holds_fully` and `holds_partly`."""
    return HOLDS if holds_fully else PARTLY_HOLDS if holds_partly else DOES_NOT_HOLD


class TestCounts(NamedTuple):
    """The numbers of cases that test a claim, support it and contradict it."""

    total: int
    supporting: int
    contradicting: int

    @classmethod
    def from_flags(cls, supports: pd.Series, contradicts: pd.Series | None = None) -> Self:
        """Count the flags of each case. By default, a case that does not support contradicts."""
        if contradicts is None:
            contradicts = ~supports.astype(bool)
        return cls(len(supports), int(supports.sum()), int(contradicts.sum()))

    @property
    def verdict(self) -> str:
        """The verdict on the claim.

        It holds if at least 75% of the cases support it, and otherwise partly holds if more cases
        support it than contradict it.
        """
        if not self.total:
            return UNTESTABLE
        return get_verdict(
            self.supporting >= _MIN_SUPPORTING_FRACTION * self.total,
            self.supporting > self.contradicting,
        )

    def format_macros(self, name: str) -> dict[str, str]:
        """Format the verdict as the macro `name`, and the counts as ``<name>-tally``."""
        total, supporting, contradicting = map(latex.format_count, self)
        return {
            name: self.verdict,
            f"{name}-tally": rf"{supporting}\,:\,{contradicting} of {total}",
        }


# Because of its name, pytest would collect the class from a test module that imports it.
TestCounts.__test__ = False  # type: ignore[attr-defined]
