// Cube maps.

int cube_face(vec3 direction) {
    vec3 size = vec3(fabs(direction.x), fabs(direction.y), fabs(direction.z));
    bool is_x = less_equal(size.y, size.x) && less_equal(size.z, size.x);
    int axis = is_x ? 0 : less_equal(size.z, size.y) ? 1 : 2;
    return 2 * axis + int(less(direction[axis], ZERO));
}

// (sc, tc, ma) of the specification's table.
vec3 on_face(vec3 v, int face) {
    vec3 negated = vec3(fneg(v.x), fneg(v.y), fneg(v.z));
    return face == 0 ? vec3(negated.z, negated.y, v.x)
        : face == 1 ? vec3(v.z, negated.y, negated.x)
        : face == 2 ? vec3(v.x, v.z, v.y)
        : face == 3 ? vec3(v.x, negated.z, negated.y)
        : face == 4 ? vec3(v.x, negated.y, v.z)
        : negated;
}

vec3 face_gradient(vec3 gradient, vec2 ratios, float inverse) {
    vec2 across = fsub(gradient.xy, fmul(ratios, gradient.zz));
    return vec3(fmul(fmul(across, vec2(inverse)), vec2(0.5)), ZERO);
}

// Turns a direction into a place on a face, and returns the face.
int project_onto_cube(inout Lookup lookup) {
    int face = cube_face(lookup.coordinates);
    vec3 direction = on_face(lookup.coordinates, face);
    float inverse = fdiv(ONE, direction.z);
    vec2 ratios = fmul(direction.xy, vec2(inverse));
    lookup.coordinates = vec3(fadd(fmul(ratios, vec2(0.5)), vec2(0.5)), ZERO);
    lookup.dx = face_gradient(on_face(lookup.dx, face), ratios, inverse);
    lookup.dy = face_gradient(on_face(lookup.dy, face), ratios, inverse);
    return face;
}

// The inverse of `on_face`.
ivec3 from_face(ivec3 v, int face) {
    return face == 0 ? ivec3(v.z, -v.y, -v.x)
        : face == 1 ? ivec3(-v.z, -v.y, v.x)
        : face == 2 ? ivec3(v.x, v.z, v.y)
        : face == 3 ? ivec3(v.x, -v.z, -v.y)
        : face == 4 ? ivec3(v.x, -v.y, v.z)
        : -v;
}

// A texel one step off a face is on the edge of the next. Returns the texel, and then its face.
ivec3 across_seam(ivec2 texel, int face, int size) {
    if (texel.x < 0 || texel.x >= size) texel.y = clamp(texel.y, 0, size - 1);
    ivec3 whole = from_face(ivec3(2 * texel + 1 - size, size), face);
    vec3 direction = vec3(to_float(whole.x), to_float(whole.y), to_float(whole.z));
    face = cube_face(direction);
    return ivec3(clamp((ivec2(on_face(direction, face).xy) + size) >> 1, 0, size - 1), face);
}
