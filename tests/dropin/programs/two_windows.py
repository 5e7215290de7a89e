"""Prints what GLX gives to a program with two windows that share their objects."""

import glfw
from OpenGL import GL

glfw.init()
glfw.window_hint(glfw.SAMPLES, 4)
first = glfw.create_window(8, 4, "first", None, None)
glfw.make_context_current(first)
buffer = GL.glGenBuffers(1)
GL.glBindBuffer(GL.GL_ARRAY_BUFFER, buffer)

glfw.window_hint(glfw.SAMPLES, 0)
glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)
glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, 3)
glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
second = glfw.create_window(6, 2, "second", None, first)
for window in (first, second):
    glfw.make_context_current(window)
    names = GL.GL_SAMPLES, GL.GL_CONTEXT_PROFILE_MASK
    print(*map(GL.glGetIntegerv, names), *GL.glGetIntegerv(GL.GL_VIEWPORT), GL.glIsBuffer(buffer))
    glfw.swap_buffers(first)
glfw.terminate()
