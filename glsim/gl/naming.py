"""What glGen* and glBind* do for every kind of object."""

from typing import Any

import numpy as np

from glsim.errors import InvalidOperation
from glsim.gl.checks import check_range, check_sizes
from glsim.gl.memory import Data, deliver
from glsim.state.names import Names


def generate_names(names: Names[Any], n: int, out: Data) -> Any:
    check_sizes(n=n)
    if out is not None:
        deliver([0] * n, np.uint32, out, "the output")
    return deliver(names.generate(n), np.uint32, out)


def check_new_name(names: Names[Any], name: int, must_be_generated: bool) -> None:
    """For a name that is bound for the first time. The compatibility profile takes any."""
    check_range(name, 1, 2**32 - 1, names.noun)
    if must_be_generated and name not in names.reserved:
        raise InvalidOperation(f"{names.noun} {name} was never generated, or has been deleted.")
