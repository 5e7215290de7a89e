in vec3 from_eye;

out vec4 fragment;

void main() {
    vec3 direction = normalize(from_eye);
    vec3 from_sun = direction - SUN;
    float disc = clamp((0.0009 - dot(from_sun, from_sun)) * 12000.0, 0.0, 1.0);
    fragment = vec4(display(sky(direction) + disc * vec3(4.0, 1.8, 0.8)), 1.0);
}
