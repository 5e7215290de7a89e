// Clipping against the near and far planes and the guard band.

const int PLANES = 6;

struct ClipVertex {
    vec4 position;
    vec2 weights;  // of the primitive's corners 1 and 2
};

// The planes are z, x and y in turn, each at its low end and then its high end.
int axis_of(int plane) { return plane < 2 ? 2 : plane / 2 - 1; }

bool is_in_use(int plane, Viewport viewport) {
    return plane >= 2 || viewport.depth_planes != DEPTH_PLANES_NONE;
}

// How far the view volume extends from the origin towards a plane.
float view_reach(vec4 position, int plane, Viewport viewport) {
    return plane == 0 && viewport.depth_planes == DEPTH_PLANES_FROM_ZERO ? ZERO : position.w;
}

float reach(vec4 position, int plane, Viewport viewport) {
    return plane < 2 ? view_reach(position, plane, viewport) : fmul(viewport.guard, position.w);
}

float distance_to(int plane, vec4 position, Viewport viewport) {
    float coordinate = position[axis_of(plane)];
    return fadd(reach(position, plane, viewport), (plane & 1) == 0 ? coordinate : fneg(coordinate));
}

bool is_inside(int plane, vec4 position, Viewport viewport) {
    return !is_in_use(plane, viewport) || less_equal(ZERO, distance_to(plane, position, viewport));
}

int clip_flags(vec4 position, Viewport viewport) {
    int flags = less(ZERO, position.w) ? 0 : NEEDS_CLIPPING;
    for (int plane = 0; plane < PLANES; plane++) {
        float coordinate = position[axis_of(plane)];
        float towards = (plane & 1) == 0 ? fneg(coordinate) : coordinate;
        bool is_beyond = less(view_reach(position, plane, viewport), towards);
        if (is_beyond && is_in_use(plane, viewport)) flags |= 1 << plane;
        if (!is_inside(plane, position, viewport)) flags |= NEEDS_CLIPPING;
    }
    for (int axis = 0; axis < 4; axis++) {
        if (!is_finite(position[axis])) flags |= NOT_FINITE;
    }
    return flags;
}

ClipVertex corner_vertex(ivec3 corners, int corner) {
    return ClipVertex(
        load_position(corners[corner]), vec2(to_float(int(corner == 1)), to_float(int(corner == 2)))
    );
}

// Always from the inside vertex to the outside one, so that neighbours agree on a shared edge.
ClipVertex crossing(int plane, ClipVertex a, ClipVertex b, Viewport viewport) {
    bool forwards = is_inside(plane, a.position, viewport);
    ClipVertex inner = forwards ? a : b;
    ClipVertex outer = forwards ? b : a;
    float inner_distance = distance_to(plane, inner.position, viewport);
    float t =
        fdiv(inner_distance, fsub(inner_distance, distance_to(plane, outer.position, viewport)));

    vec4 position = fadd(inner.position, fmul(vec4(t), fsub(outer.position, inner.position)));
    float edge = reach(position, plane, viewport);
    bvec4 on_axis = equal(ivec4(0, 1, 2, 3), ivec4(axis_of(plane)));
    return ClipVertex(
        mix(position, vec4((plane & 1) == 0 ? fneg(edge) : edge), on_axis),
        fadd(inner.weights, fmul(vec2(t), fsub(outer.weights, inner.weights)))
    );
}

// Cuts the first `count` vertices in place, and returns how many are left. The hidden zero keeps
// the host compiler from unrolling six copies.
int clip_polygon(inout ClipVertex polygon[POLYGON_SLOT], int count, Viewport viewport) {
    for (int plane = 0; plane < PLANES + batch.zero; plane++) {
        ClipVertex kept[POLYGON_SLOT] = polygon;
        int size = 0;
        for (int i = 0; i < count; i++) {
            ClipVertex a = polygon[i];
            ClipVertex b = polygon[i + 1 < count ? i + 1 : 0];
            bool keeps_a = is_inside(plane, a.position, viewport);
            bool crosses = keeps_a != is_inside(plane, b.position, viewport);
            if (keeps_a && size < POLYGON_SLOT) kept[size++] = a;
            if (crosses && size < POLYGON_SLOT) kept[size++] = crossing(plane, a, b, viewport);
        }
        polygon = kept;
        count = size;
    }
    return count;
}

// False if nothing is left.
bool clip_line(inout ClipVertex a, inout ClipVertex b, Viewport viewport) {
    bool is_left = true;
    for (int plane = 0; plane < PLANES + batch.zero; plane++) {
        bool keeps_a = is_inside(plane, a.position, viewport);
        bool keeps_b = is_inside(plane, b.position, viewport);
        is_left = is_left && (keeps_a || keeps_b);
        if (keeps_a != keeps_b) {
            ClipVertex cut = crossing(plane, a, b, viewport);
            if (keeps_a) b = cut; else a = cut;
        }
    }
    return is_left;
}
