"""Framebuffers, their attachments, and moving pixels between them."""

# ruff: noqa: F403

from glsim.gl.framebuffers.attachment_queries import *
from glsim.gl.framebuffers.attachments import *
from glsim.gl.framebuffers.blit import *
from glsim.gl.framebuffers.clamping import *
from glsim.gl.framebuffers.color_buffers import *
from glsim.gl.framebuffers.multisample import *
from glsim.gl.framebuffers.multisample_textures import *
from glsim.gl.framebuffers.objects import *
from glsim.gl.framebuffers.renderbuffers import *
