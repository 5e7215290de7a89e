// One value for each pixel of a multisampled view, in the arithmetic of a framebuffer's resolve.

uniform sampler2DMSArray samples;
uniform int view;
uniform vec4 weights;

out vec4 resolved;

vec4 weighted(int i) {
    return texelFetch(samples, ivec3(gl_FragCoord.xy, view), i) * weights[i];
}

void main() {
    resolved = (weighted(0) + weighted(1)) + (weighted(2) + weighted(3));
}
