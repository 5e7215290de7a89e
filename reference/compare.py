"""The compare functions of the depth test, the stencil test and shadow samplers."""

from collections.abc import Callable

import numpy as np

from glsim.glsl.arithmetic import Array
from glsim.pipeline.state import Compare

PASSES: dict[Compare, Callable[[Array, Array], Array]] = {
    Compare.NEVER: lambda new, old: np.zeros(old.shape, np.bool_),
    Compare.LESS: np.less,
    Compare.EQUAL: np.equal,
    Compare.LEQUAL: np.less_equal,
    Compare.GREATER: np.greater,
    Compare.NOTEQUAL: np.not_equal,
    Compare.GEQUAL: np.greater_equal,
    Compare.ALWAYS: lambda new, old: np.ones(old.shape, np.bool_),
}
