#version 330
// Each instance is one view, squeezed into its own tile and clipped to it.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 4) in mat4 to_clip;

uniform float tiles_across;

out vec3 surface_normal;
out float gl_ClipDistance[4];

void main() {
    vec4 clip = to_clip * vec4(position, 1.0);
    gl_ClipDistance[0] = clip.w + clip.x;
    gl_ClipDistance[1] = clip.w - clip.x;
    gl_ClipDistance[2] = clip.w + clip.y;
    gl_ClipDistance[3] = clip.w - clip.y;
    int across = int(tiles_across);
    vec2 center = 2.0 * vec2(gl_InstanceID % across, gl_InstanceID / across) + 1.0 - tiles_across;
    gl_Position = vec4((clip.xy + center * clip.w) / tiles_across, clip.zw);
    surface_normal = normal;
}
