// A point as a square.

// A point or a line, counter-clockwise.
struct Quad {
    ScreenVertex vertices[4];
    vec4 attributes[4];  // the weights, then the shape coordinates
};

float limit_size(float size) { return limit(size, 1.0, float(MAX_POINT_SIZE)); }

ScreenVertex moved(ScreenVertex vertex, ivec2 by) {
    vertex.xy = clamp(vertex.xy + by, -MAX_COORDINATE, MAX_COORDINATE);
    return vertex;
}

Quad point_quad(ScreenVertex centre, vec2 weights, float size, int shape) {
    size = limit_size(size);
    int half_side = round_to_int(fmul(size, 128.0));
    vec2 range = vec2(ZERO, ONE);
    if (shape == POINT_SHAPE_ALIASED) {
        int side = round_to_int(size);
        centre.xy = (side & 1) == 1 ? (centre.xy & ~255) + 128 : (centre.xy + 128) & ~255;
        half_side = 128 * side;
    } else if (shape == POINT_SHAPE_SMOOTH) {
        half_side += 128;
        range = fmul(vec2(to_float(half_side)), vec2(-1.0, 1.0) / 256.0);
    }

    Quad quad;
    for (int i = 0; i < 4; i++) {
        ivec2 side = ivec2(i == 1 || i == 2, i >= 2);
        quad.vertices[i] = moved(centre, (2 * side - 1) * half_side);
        quad.attributes[i] = vec4(weights, range[side.x], range[side.y]);
    }
    return quad;
}
