// Which vertices make up a primitive.

struct Assembly {
    int draw;
    int settings;
    int topology;
    int index;  // within its instance
    int part;  // where a run has polygon modes, each primitive has a number for each edge
    ivec3 corners;  // vertices in scratch memory
    int hidden_edges;  // bit k is the edge from corner k
};

bool is_polygonal(int topology) { return topology >= TOPOLOGY_TRIANGLES; }
bool is_quads(int topology) {
    return topology == TOPOLOGY_QUADS || topology == TOPOLOGY_QUAD_STRIP;
}

ivec3 corner_positions(int topology, int i, int count) {
    bool odd = (i & 1) == 1;
    int next = i + 1 == count ? 0 : i + 1;
    return topology == TOPOLOGY_TRIANGLES ? 3 * i + ivec3(0, 1, 2)
        : topology == TOPOLOGY_TRIANGLE_STRIP ? i + (odd ? ivec3(1, 0, 2) : ivec3(0, 1, 2))
        : topology == TOPOLOGY_TRIANGLE_FAN ? ivec3(0, i + 1, i + 2)
        : topology == TOPOLOGY_QUADS ? 2 * (i & ~1) + (odd ? ivec3(1, 2, 3) : ivec3(0, 1, 3))
        : topology == TOPOLOGY_QUAD_STRIP ? (i & ~1) + (odd ? ivec3(2, 0, 3) : ivec3(0, 1, 3))
        : topology == TOPOLOGY_POLYGON ? ivec3(i + 1, i + 2, 0)
        : topology == TOPOLOGY_POINTS ? ivec3(i)
        : topology == TOPOLOGY_LINES ? 2 * i + ivec3(0, 1, 1)
        : ivec3(i, next, next);
}

// The edges that only split a quad or a polygon into triangles.
int inner_edges(int topology, int i, int count) {
    bool odd = (i & 1) == 1;
    return topology == TOPOLOGY_QUADS ? (odd ? 4 : 2)
        : topology == TOPOLOGY_QUAD_STRIP ? (odd ? 2 : 4)
        : topology == TOPOLOGY_POLYGON ? (i + 3 == count ? 0 : 2) | (i == 0 ? 0 : 4)
        : 0;
}

bool has_edge_flags(int topology) {
    return topology == TOPOLOGY_TRIANGLES || topology == TOPOLOGY_QUADS
        || topology == TOPOLOGY_POLYGON;
}

// The corner that flat varyings come from.
int provoking_corner(Assembly assembly, Raster raster) {
    if (raster.first_vertex_provokes == 0 || assembly.topology >= TOPOLOGY_QUADS) return 2;
    bool is_swapped = assembly.topology == TOPOLOGY_TRIANGLE_STRIP && (assembly.index & 1) == 1;
    return int(is_swapped || assembly.topology == TOPOLOGY_TRIANGLE_FAN);
}

int primitive_id(Assembly assembly) {
    return assembly.topology == TOPOLOGY_POLYGON
        ? 0
        : assembly.index >> int(is_quads(assembly.topology));
}

Assembly assemble(int primitive) {
    int view = view_of_primitive(primitive);
    int in_view = primitive - view * batch.view_primitives;
    int whole = batch.parts == 1 ? in_view : in_view / 3;
    int draw_number = find_draw(whole, BY_PRIMITIVE);
    Draw draw = load_draw(draw_number * DRAW_SIZE);
    Span span = load_span(draw.span);
    int within = whole - draw.first_primitive;
    int instance = int(uint(within) / uint(span.primitives));
    int index = span.first_primitive + within - instance * span.primitives;

    ivec3 positions = corner_positions(span.topology, index, span.count);
    ivec3 slots =
        ivec3(slot_of(span, positions.x), slot_of(span, positions.y), slot_of(span, positions.z));
    return Assembly(
        draw_number,
        draw.settings,
        span.topology,
        index,
        in_view - whole * batch.parts,
        view * batch.view_vertices + draw.first_vertex + instance * span.slots + slots,
        inner_edges(span.topology, index, span.count)
    );
}
