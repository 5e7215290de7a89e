// A fragment's inputs.

struct Fragment {
    vec4 window;  // gl_FragCoord
    vec2 perspective;  // the weights of the primitive's corners 1 and 2
    vec2 linear;
    vec2 shape;
};

// The two places where a varying can be taken.

ivec2 centre_of(Draw draw, Piece piece, ivec2 pixel) { return pixel_centre(pixel); }

ivec2 centroid_of(Draw draw, Piece piece, ivec2 pixel) {
    Multisample multisample = load_multisample(draw.settings + MULTISAMPLE_AT);
    int covered = coverage_of(piece, pixel, multisample);
    if (covered == 0 || covered == (1 << SAMPLES) - 1) return pixel_centre(pixel);
    return sample_position(pixel, findLSB(covered), multisample);
}

Fragment interpolate(Draw draw, Primitive primitive, Piece piece, ivec2 position) {
    Edges edges = edges_at(piece, position);
    vec3 screen = screen_weights(piece, edges);
    vec3 projected = fmul(screen, piece.inverse_w);
    float inverse_w = fadd(fadd(projected.x, projected.y), projected.z);
    vec2 perspective = fmul(projected.yz, vec2(fdiv(ONE, inverse_w)));
    vec2 window = fmul(vec2(to_float(position.x), to_float(position.y)), vec2(1.0 / 256.0));
    float depth = depth_at(piece, edges, load_depth_test(draw.settings + DEPTH_TEST_AT));
    Fragment fragment =
        Fragment(vec4(window, depth, inverse_w), perspective, screen.yz, vec2(ZERO));
    if (primitive.polygon_size == 0) return fragment;

    // Each column is a weight or a shape coordinate, at the piece's three vertices.
    mat4x3 columns = transpose(mat3x4(
        load_position(piece.vertices.x),
        load_position(piece.vertices.y),
        load_position(piece.vertices.z)
    ));
    vec2 corner_w =
        vec2(load_position(primitive.corners.y).w, load_position(primitive.corners.z).w);
    fragment.perspective = vec2(weigh(columns[0], perspective), weigh(columns[1], perspective));
    fragment.linear = fmul(fmul(fragment.perspective, vec2(inverse_w)), corner_w);
    fragment.shape = vec2(weigh(columns[2], screen.yz), weigh(columns[3], screen.yz));
    return fragment;
}

// Lane 0 is the pixel itself. Bit 0 of a lane crosses the quad in x, and bit 1 in y.
ivec2 lane_pixel(ivec2 pixel, int lane) { return pixel ^ ivec2(lane & 1, lane >> 1); }

// The derivative along an axis, where `coordinate` is the own lane's window x or y.
float derivative(float own, float other, int coordinate) {
    bool is_second = (coordinate & 1) == 1;
    return fsub(mix(other, own, is_second), mix(own, other, is_second));
}
