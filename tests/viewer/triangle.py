"""A user's program, which prints its events. Its argument names the backend."""

import sys

import glsim
from glsim import gl

TOP = (255, 128, 0)


def draw():
    """A large triangle, then a smaller one behind it that shows above it."""
    gl.glClearColor(0.2, 0.4, 0.6, 0.5)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
    gl.glEnable(gl.GL_DEPTH_TEST)
    gl.glBegin(gl.GL_TRIANGLES)
    for color, corner in zip("rgb", [(-1, -0.8), (0.9, -0.9), (-0.7, 0.5)], strict=True):
        gl.glColor3f(*(float(color == channel) for channel in "rgb"))
        gl.glVertex3f(*corner, 0)
    gl.glEnd()
    gl.glColor3ub(*TOP)
    gl.glBegin(gl.GL_TRIANGLES)
    for corner in [(-0.95, -0.5), (-0.4, -0.5), (-0.7, 0.95)]:
        gl.glVertex3f(*corner, 0.5)
    gl.glEnd()


if __name__ == "__main__":
    with glsim.Window(200, 150, "A triangle", backend=sys.argv[1]) as window:
        window.continuous = False
        print("shares", window.shares_device)
        window.on_key(lambda key: print("key", key.name, key.pressed, *sorted(key.modifiers)))
        window.on_button(lambda button: print(button.name, button.pressed, button.x, button.y))
        window.on_move(lambda move: move.buttons and print("drag", move.dx, move.dy))
        window.on_scroll(lambda scroll: print("scroll", scroll.dy))
        window.on_resize(lambda size: print("size", size.width, size.height))
        for _ in window:
            draw()
        if "glsim.viewer.inspector.panel" in sys.modules:
            for event in window.inspector.inspection.history.result or ():
                print("history", event.draw and event.draw.number, event.rejected_by)
