import gc
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glsim.compute.device import open_device
from glsim.compute.heap import Heap
from glsim.errors import OutOfMemory
from glsim.pipeline.commands import Evict, WriteImage
from glsim.pipeline.state import DynamicState, Rect
from glsim.pipeline.storage import Box
from tests.compute.props import flat_texture, new_target, textured
from tests.support.commands import compute_backend

SMALL_DEVICE = 1 << 20


def colors(backend, target):
    return backend.read(target.colors[0], Box.whole(target.colors[0]))[0, :, :, 0]


@given(st.lists(st.integers(-5, 50_000), max_size=40))
def test_slots_never_overlap_and_all_the_room_comes_back(steps):
    def run():
        heap, slots = Heap(device), []
        for step in steps:
            if step >= 0:
                slots.append(heap.allocate(step))
                assert slots[-1].size >= step
            elif slots:
                del slots[step % len(slots)]
            ranges = sorted((slot.address, slot.address + slot.size) for slot in slots)
            assert all(a[1] <= b[0] for a, b in pairwise([*ranges, (heap.buffer.size, 0)]))
        slots.clear()
        size = heap.buffer.size
        assert (heap.allocate(size - 16).address, heap.buffer.size) == (0, size)

    device = open_device()
    device.call(run)


def test_textures_that_do_not_fit_together_take_turns(monkeypatch):
    target = new_target()
    draws = [
        textured(target, flat_texture(x + 1, 256), dynamic=DynamicState(Rect(x, 0, 1, 8)))
        for x in range(8)
    ]
    with compute_backend() as backend:
        monkeypatch.setattr(backend.device, "max_buffer_bytes", SMALL_DEVICE)
        backend.execute(draws)
        assert backend.statistics.peak_storage_bytes < 8 * 256 * 256 * 4
        assert colors(backend, target).tolist() == [[*range(1, 9)]] * 8


def test_a_draw_that_cannot_fit_fails_alone(monkeypatch):
    target = new_target()
    left = DynamicState(Rect(0, 0, 4, 8))
    draws = [
        textured(target, flat_texture(1, 1024)),
        textured(target, flat_texture(2), dynamic=left),
    ]
    with compute_backend() as backend:
        monkeypatch.setattr(backend.device, "max_buffer_bytes", SMALL_DEVICE)
        with pytest.raises(OutOfMemory, match="1,048,576 bytes"):
            backend.execute(draws)
        assert colors(backend, target).tolist() == [[2] * 4 + [0] * 4] * 8


def test_storage_is_freed_with_its_handle():
    target = new_target()
    with compute_backend() as backend:
        for word in range(40):
            backend.execute([textured(target, flat_texture(word, 256))])
            gc.collect(0)
        assert backend.statistics.peak_storage_bytes < 8 * 256 * 256 * 4


def test_an_image_is_sampled_as_it_was_last_drawn_or_written_even_after_eviction():
    first, second = new_target(), new_target()
    image = first.colors[0]
    drawn = replace(flat_texture(0), levels=((image,),))
    patch = WriteImage(image, Box(1, 2, 0, 1, 1, 1), np.full((1, 1, 1, 1), 9, np.uint32))
    with compute_backend() as backend:
        for word, then in ((5, []), (6, [patch]), (7, [patch, Evict(image)])):
            backend.execute([textured(first, flat_texture(word)), *then, textured(second, drawn)])
            expected = np.full((8, 8), word)
            expected[2, 1] = 9 if then else word
            assert colors(backend, second).tolist() == expected.tolist()
