"""Generated frames for `raster_probe`, which vary the state that a test names."""

from hypothesis import given, settings
from hypothesis import strategies as st

from glsim.pipeline.storage import Layout
from tests.support import strategies
from tests.support.commands import command, execute
from tests.support.probes import raster_probe

_LAYOUTS = (Layout.UNORM8, Layout.FLOAT32, Layout.FLOAT32, Layout.FLOAT32)


@st.composite
def _frames(
    draw, *, steers_tests=False, counted=True, geometry=None, layouts=_LAYOUTS, samples=1, **states
):
    """(commands, target). `states` has a strategy for each of `command`'s blocks that is to vary,
    and `geometry` has arguments for `strategies.geometries`. Counting samples rules out the
    visibility path."""
    target = draw(strategies.targets(layouts, counted, samples))

    def probe(geometry, **state):  # Hypothesis reports this call, which is shorter than the IR.
        return command(raster_probe(steers_tests), geometry, target, **state)

    draws = st.builds(
        probe,
        strategies.geometries(target, **(geometry or {})),
        dynamic=strategies.dynamic_states(target.width, target.height),
        **states,
    )
    commands = draw(st.lists(draws, min_size=1, max_size=5))
    for clear in draw(st.lists(strategies.clears(target), max_size=2)):
        commands.insert(draw(st.integers(0, len(commands) - 1)), clear)
    return commands, target


def given_frames(**arguments):
    """Gives a test `frame`. A frame has much state, so it gets more examples than is usual."""
    more = settings(max_examples=3 * settings().max_examples)
    return lambda test: more(given(_frames(**arguments))(test))


def assert_backends_agree(frame, variants=("default",)):
    execute(*frame, variants)
