"""Blue, with a yellow lower half, at whatever size the window has."""

import glfw
from OpenGL import GL

glfw.init()
window = glfw.create_window(40, 20, "halves", None, None)
glfw.make_context_current(window)
while not glfw.window_should_close(window):
    GL.glViewport(0, 0, *glfw.get_framebuffer_size(window))
    GL.glClearColor(0, 0, 1, 1)
    GL.glClear(GL.GL_COLOR_BUFFER_BIT)
    GL.glColor3f(1, 1, 0)
    GL.glRectf(-1, -1, 1, 0)
    glfw.swap_buffers(window)
    glfw.wait_events_timeout(0.1)
glfw.terminate()
