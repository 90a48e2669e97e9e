"""Eye-movement experiments on virtual subjects.

>>> import looknext as ln
>>> results = ln.run("global-effect", subjects=20, seed=1)
>>> results.summary  # a pandas frame

The options of the `looknext` program are keyword arguments here, with underscores for
dashes, and give the same numbers. Nothing is written unless `out` or `save` asks.
"""

from . import _native
from ._catalogue import observers, parameters, studies, study
from ._comparison import Comparison, compare
from ._displays import Displays
from ._experiments import displays, power, run, validate
from ._fitting import Fit, fit, score
from ._functions import ObserverFunction, register_observer
from ._importing import import_recordings
from ._messages import InputError
from ._observer import Observer
from ._report import Report
from ._results import Results, load

__version__: str = _native.version

__all__ = [
    "Comparison",
    "Displays",
    "Fit",
    "InputError",
    "Observer",
    "ObserverFunction",
    "Report",
    "Results",
    "compare",
    "displays",
    "fit",
    "import_recordings",
    "load",
    "observers",
    "parameters",
    "power",
    "register_observer",
    "run",
    "score",
    "studies",
    "study",
    "validate",
]
