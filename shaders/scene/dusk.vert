layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;

uniform mat4 to_world;  // turns, mirrors and scales evenly, so it serves for normals too
uniform mat4 world_to_clip;
uniform vec3 eye;

out vec3 from_eye;
#ifdef LIT
out vec3 world_normal;
out vec4 haze;  // its colour on the display, and its share
#endif

void main() {
    vec4 world = to_world * vec4(position, 1.0);
    gl_Position = world_to_clip * world;
    from_eye = world.xyz - eye;
#ifdef LIT
    world_normal = mat3(to_world) * normal;
    float squared = dot(world.xz, world.xz);
    haze = vec4(display(sky(normalize(from_eye))), squared / (squared + 150000.0));
#endif
}
