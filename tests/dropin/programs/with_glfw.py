import sys

import glfw
from classic_scene import SIZE, draw

glfw.init()
window = glfw.create_window(*SIZE, "sphere", None, None)
glfw.make_context_current(window)
glfw.swap_interval(1)
for frame in range(1, 6):
    draw(frame)
    glfw.swap_buffers(window)
    glfw.poll_events()
glfw.terminate()
sys.exit(int(sys.argv[1]) if sys.argv[1:] else 0)
