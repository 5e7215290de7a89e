"""A data set: three solids in random poses, seen by random cameras, with depth and labels."""

import numpy as np
from PIL import Image

import glsim
from glsim import Camera, Mesh, Shader, VertexAttribute, gl
from glsim.scene import shapes

WIDTH, HEIGHT, VIEWS = 128, 96, 48
INTRINSICS = [[140, 0, 63.5], [0, 140, 47.5], [0, 0, 1]]
FLOOR, SOLIDS = 1, (2, 3, 4)  # the labels

VERTEX = """#version 330
uniform mat4 projection, view, model;
in vec3 position, normal;
out vec3 world_normal;
void main() {
    gl_Position = projection * (view * (model * vec4(position, 1)));
    world_normal = mat3(model) * normal;
}"""

FRAGMENT = """#version 330
uniform vec3 tint;
in vec3 world_normal;
out vec4 fragment;
void main() {
    float light = 0.6 + 0.4 * dot(normalize(world_normal), vec3(0.36, 0.8, 0.48));
    fragment = vec4(tint * light, 1);
}"""


def mesh_of(shape):
    layout = VertexAttribute.position3, VertexAttribute.normal
    mesh = Mesh(*layout, max_vertices=len(shape.positions), max_indices=shape.triangles.size)
    mesh.set_vertices(position=shape.positions, normal=shape.normals)
    mesh.set_indices(shape.triangles)
    return mesh


def record():
    corners = np.array([[(-2, 0, 2), (2, 0, 2)], [(-2, 0, -2), (2, 0, -2)]], float)
    floor = shapes.sheet(corners, np.broadcast_to((0.0, 1.0, 0.0), corners.shape))
    solids = shapes.icosahedron(), shapes.sphere(24, 12), shapes.torus_knot(2, 3, 0.25, 90, 8)
    shader = Shader(VERTEX, FRAGMENT)
    shader["model"], shader["tint"] = np.eye(4), (0.5, 0.52, 0.55)
    with glsim.Scene() as scene:
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glClearColor(0.08, 0.09, 0.12, 1)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
        for label, shape in zip((FLOOR, *SOLIDS), (floor, *solids), strict=True):
            scene.label(label)
            mesh_of(shape).render(shader)
    return scene


def randomised(random):
    """The cameras, and what else differs from view to view. Lengths are in metres."""
    eyes = random.uniform((-2, 1, 2.5), (2, 3, 3.5), (VIEWS, 3))
    pose = Camera.look_at(eyes, (0, 0.4, 0), axes="opencv")
    camera = Camera.from_intrinsics(WIDTH, HEIGHT, INTRINSICS, pose, near=0.1, far=20)
    values = {"view": camera.view, "projection": camera.projection}
    for label, x, size in zip(SOLIDS, (-1.1, 0, 1.1), (0.45, 0.4, 0.3), strict=True):
        places = random.uniform((x - 0.1, 0.5, -0.8), (x + 0.1, 0.6, 0.8), (VIEWS, 3))
        turned = Camera.look_at(places, places + random.normal(size=(VIEWS, 3)))
        values["model", label] = turned * (size, size, size, 1)
        values["tint", label] = random.uniform(0.25, 1, (VIEWS, 3))
    return camera, values


def contact_sheet(views, columns=6):
    """A row each of colour, depth and labels."""
    depth = views.depth[:columns, ..., None]
    grey = np.where(depth > 0, np.interp(depth, (1.5, 6.5), (255, 40)), 0).repeat(3, axis=-1)
    palette = np.array([(0, 0, 0), (70, 70, 70), (230, 80, 70), (80, 190, 110), (80, 130, 240)])
    rows = views.color[:columns, ..., :3], grey, palette[views.segmentation[:columns]]
    return Image.fromarray(np.vstack([np.hstack(row) for row in rows]).astype(np.uint8))


if __name__ == "__main__":
    camera, values = randomised(np.random.default_rng(1))
    with glsim.Context(WIDTH, HEIGHT):
        views = record().render(values, outputs=("color", "depth", "segmentation"))
    np.savez_compressed(
        "data_set.npz",
        color=views.color,
        depth=views.depth,
        segmentation=views.segmentation,
        intrinsics=camera.intrinsics,
        extrinsics=camera.extrinsics,
        poses=np.stack([values["model", label] for label in SOLIDS], axis=1),
    )
    contact_sheet(views).save("data_set.png")
