"""Choices that change how the compute backend works, and never what it draws."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    """The defaults are the fastest. The rest exist to test the backend.

    - `visibility`: False sends every draw down the ordered path.
    - `hostile`: runs a GPU's kernels on any device, reverses the order of invocations, and fills
      scratch memory with garbage before each batch.
    - `scratch_bytes`: for one batch's vertices, primitives and tile masks. The queues and the
      visibility buffer add at most 200 MiB.
    - `edit_source`: rewrites each kernel before it is compiled.
    """

    visibility: bool = True
    hostile: bool = False
    scratch_bytes: int = 800 << 20
    edit_source: Callable[[str], str] | None = None
