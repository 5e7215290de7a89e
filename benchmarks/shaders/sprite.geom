#version 330
layout(points) in;
layout(triangle_strip, max_vertices = 4) out;

in vec4 shade[];

uniform vec4 half_size;

out vec2 uv;
out vec4 tint;

void main() {
    for (int i = 0; i < 4; i++) {
        uv = vec2(i % 2, i / 2);
        tint = shade[0];
        gl_Position = gl_in[0].gl_Position + vec4(uv * 2.0 - 1.0, 0.0, 0.0) * half_size;
        EmitVertex();
    }
}
