"""What can be asked of the default framebuffer."""

from glsim.gl import constants as c
from glsim.gl.tables import add_constants, add_switch

add_switch(c.GL_MULTISAMPLE, default=True)  # it acts only on a target that has sample buffers
add_constants(
    {
        c.GL_RED_BITS: 8,
        c.GL_GREEN_BITS: 8,
        c.GL_BLUE_BITS: 8,
        c.GL_ALPHA_BITS: 8,
        c.GL_DEPTH_BITS: 24,
        c.GL_STENCIL_BITS: 8,
        c.GL_SAMPLE_BUFFERS: 0,
        c.GL_SAMPLES: 0,
        c.GL_STEREO: False,
        c.GL_DRAW_FRAMEBUFFER_BINDING: 0,
        c.GL_READ_FRAMEBUFFER_BINDING: 0,
    }
)
