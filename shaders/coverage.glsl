// Which samples a triangle covers, and at what depth.

// An unclipped triangle, or one of the fan in a polygon slot.
struct Piece {
    ivec3 vertices;  // in scratch memory
    ivec2 xy[3];
    ivec2 edges[3];  // opposite each vertex, with the inside on the left
    vec3 z;
    vec3 inverse_w;
    float offset;
    Wide area;  // not positive if snapping turned the piece over
};

// Differences of coordinates are within ±2^24, so an edge function needs 50 bits.
struct Edges { Wide values[3]; };

Piece load_piece(Primitive primitive, int index) {
    Piece piece;
    ivec3 fan = polygon_slot(primitive.number) + ivec3(0, index + 1, index + 2);
    piece.vertices = primitive.polygon_size == 0 ? primitive.corners : fan;
    ScreenVertex a = load_screen_vertex(piece.vertices.x);
    ScreenVertex b = load_screen_vertex(piece.vertices.y);
    ScreenVertex c = load_screen_vertex(piece.vertices.z);
    int winding = primitive.is_clockwise ? -1 : 1;
    piece.xy = ivec2[3](a.xy, b.xy, c.xy);
    piece.edges =
        ivec2[3](winding * (c.xy - b.xy), winding * (a.xy - c.xy), winding * (b.xy - a.xy));
    piece.z = vec3(a.z, b.z, c.z);
    piece.inverse_w = vec3(a.inverse_w, b.inverse_w, c.inverse_w);
    piece.offset = primitive.offset;
    piece.area = wide_cross(piece.edges[2], c.xy - a.xy);
    return piece;
}

// Positions are in subpixels.
ivec2 pixel_centre(ivec2 pixel) { return pixel * 256 + 128; }

ivec2 sample_position(ivec2 pixel, int which, Multisample multisample) {
    const ivec2 PATTERN[4] =
        ivec2[](ivec2(96, 32), ivec2(224, 96), ivec2(32, 160), ivec2(160, 224));
    return SAMPLES > 1 && multisample.enabled == 1 ? pixel * 256 + PATTERN[which]
                                                   : pixel_centre(pixel);
}

Wide edge_function(ivec2 edge, ivec2 start, ivec2 position) {
    return wide_cross(edge, position - start);
}

Edges edges_at(Piece piece, ivec2 position) {
    return Edges(Wide[3](
        edge_function(piece.edges[0], piece.xy[1], position),
        edge_function(piece.edges[1], piece.xy[2], position),
        edge_function(piece.edges[2], piece.xy[0], position)
    ));
}

// No sample of a rectangle of pixels is further inside an edge than this.
ivec2 innermost(ivec2 edge, ivec4 pixels) {
    ivec2 low = pixel_centre(pixels.xy) - batch.sample_reach;
    ivec2 high = pixel_centre(pixels.zw) + batch.sample_reach;
    return ivec2(edge.y < 0 ? high.x : low.x, edge.x > 0 ? high.y : low.y);
}

// Bounds on the edge functions: if these do not cover, no sample of the rectangle does.
Edges edges_within(Piece piece, ivec4 pixels) {
    return Edges(Wide[3](
        edge_function(piece.edges[0], piece.xy[1], innermost(piece.edges[0], pixels)),
        edge_function(piece.edges[1], piece.xy[2], innermost(piece.edges[1], pixels)),
        edge_function(piece.edges[2], piece.xy[0], innermost(piece.edges[2], pixels))
    ));
}

// A sample on an edge belongs to the triangle that has it on its left or bottom side.
bool is_within(ivec2 edge, Wide value) {
    bool owns_ties = edge.y < 0 || (edge.y == 0 && edge.x > 0);
    return value.high >= 0 && (owns_ties || !is_zero(value));
}

bool covers(Piece piece, Edges edges) {
    return is_positive(piece.area)
        && is_within(piece.edges[0], edges.values[0])
        && is_within(piece.edges[1], edges.values[1])
        && is_within(piece.edges[2], edges.values[2]);
}

vec3 screen_weights(Piece piece, Edges edges) {
    vec3 values =
        vec3(to_float(edges.values[0]), to_float(edges.values[1]), to_float(edges.values[2]));
    return fmul(values, vec3(fdiv(ONE, to_float(piece.area))));
}

// In this form, a value that is the same at all three corners comes out exactly.
float weigh(vec3 values, vec2 weights) {
    vec2 terms = fmul(weights, fsub(values.yz, values.xx));
    return fadd(values.x, fadd(terms.x, terms.y));
}

// A bit for each sample of the pixel that the piece covers.
int coverage_of(Piece piece, ivec2 pixel, Multisample multisample) {
    int covered = 0;
    for (int i = 0; i < SAMPLES; i++) {
        if (covers(piece, edges_at(piece, sample_position(pixel, i, multisample)))) {
            covered |= 1 << i;
        }
    }
    return covered;
}

float limit_depth(float depth, DepthTest test) {
    return limit(depth, test.bounds.x, test.bounds.y);
}

float depth_at(Piece piece, Edges edges, DepthTest test) {
    return limit_depth(fadd(weigh(piece.z, screen_weights(piece, edges).yz), piece.offset), test);
}
