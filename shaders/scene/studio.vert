layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 tex_coords;
layout(location = 3) in vec4 color;

uniform mat4 to_clip;
uniform mat3 normal_to_eye;
uniform vec4 material_color;

out vec3 eye_normal;
out vec4 tint;
#ifdef TEXTURED
out vec2 uv;
#endif

void main() {
    gl_Position = to_clip * vec4(position, 1.0);
    eye_normal = normal_to_eye * normal;
    tint = color * material_color;
#ifdef TEXTURED
    uv = tex_coords;
#endif
}
