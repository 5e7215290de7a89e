// The stencil and depth tests. The host turns a test that is off into one that always passes.

bool passes(int compare, uint value, uint stored) {
    int relation = value < stored ? COMPARE_LESS : value > stored ? COMPARE_GREATER : COMPARE_EQUAL;
    return (compare & relation) != 0;
}

uint apply_stencil_op(int op, uint stored, uint reference) {
    return op == STENCIL_OP_KEEP ? stored
        : op == STENCIL_OP_ZERO ? 0u
        : op == STENCIL_OP_REPLACE ? reference
        : op == STENCIL_OP_INCR ? min(stored + 1u, 255u)
        : op == STENCIL_OP_DECR ? max(stored, 1u) - 1u
        : op == STENCIL_OP_INVERT ? ~stored
        : op == STENCIL_OP_INCR_WRAP ? stored + 1u
        : stored - 1u;
}

// Updates the pixel's depth and stencil, and tells whether the fragment goes on.
bool test_fragment(
    DepthTest test, StencilTest face, uint depth, inout uint stored_depth, inout uint stored_stencil
) {
    uint reference = uint(face.reference);
    uint read_mask = uint(face.read_mask);
    bool passes_stencil = passes(face.compare, reference & read_mask, stored_stencil & read_mask);
    bool passes_depth = passes(test.compare, depth, stored_depth);

    int op = !passes_stencil ? face.fail : passes_depth ? face.depth_pass : face.depth_fail;
    stored_stencil ^=
        (stored_stencil ^ apply_stencil_op(op, stored_stencil, reference)) & uint(face.write_mask);
    if (passes_stencil && passes_depth && test.write == 1) stored_depth = depth;
    return passes_stencil && passes_depth;
}
