"""A textured program and a few things to draw with it."""

from functools import cache

import numpy as np

from glsim.pipeline.geometry import Topology
from glsim.pipeline.state import DepthStencilState
from glsim.pipeline.storage import Image, Layout, Target
from glsim.pipeline.texture import Sampler, TextureBinding
from tests.support.commands import command, geometry, link_sources

_VERTEX = """#version 330
layout(location = 0) in vec4 position;
out vec2 place;
void main() { gl_Position = position; place = position.xy * 0.5 + 0.5; }
"""
_FRAGMENT = """#version 330
uniform sampler2D picture;
in vec2 place;
out vec4 color;
void main() { color = texture(picture, place); }
"""
SCREEN = [(-1, -1, 0, 1), (3, -1, 0, 1), (-1, 3, 0, 1)]
DEPTH_TESTED = DepthStencilState.of(depth_test=True)


@cache
def textured_program():
    return link_sources(_VERTEX, _FRAGMENT)


def new_target(size=8):
    far = np.full((1, size, size, 1), 0xFFFFFF, np.uint32)
    depth = Image(Layout.DEPTH24, size, size, initial=far)
    return Target(size, size, (Image(Layout.UNORM8, size, size),), depth)


def flat_texture(word, size=4):
    texels = np.full((1, size, size, 1), word, np.uint32)
    return TextureBinding(((Image(Layout.UNORM8, size, size, initial=texels),),), Sampler())


def textured(target, texture, shape=None, **state):
    shape = shape or geometry(Topology.TRIANGLES, SCREEN)
    return command(textured_program(), shape, target, textures=(texture,), **state)
