// What set-up leaves for the rasterizers about each primitive that may cover a sample.

struct Primitive {
    int number;  // its place in the batch's submission order
    int id;  // gl_PrimitiveID
    int draw;
    ivec3 corners;
    int provoking;  // the corner that flat varyings come from
    int polygon_size;  // the vertices in its slot, or 0 if it is an unclipped triangle
    bool is_clockwise;
    bool is_front;
    float offset;
    ivec4 bounds;  // the first and last pixel that it may touch
};

int polygon_slot(int number) { return batch.vertices + number * POLYGON_SLOT; }
int piece_count(Primitive primitive) { return max(primitive.polygon_size - 2, 1); }
int primitive_address(int number) { return batch.primitive_records + 2 * number; }

#if WRITES_SCRATCH
void store_primitive(Primitive p) {
    int flags = p.draw << 8 | p.provoking << 6 | p.polygon_size << 2 | int(p.is_clockwise) << 1
        | int(p.is_front);
    ivec2 bounds = p.bounds.xz | p.bounds.yw << 16;
    scratch[primitive_address(p.number)] = uvec4(bounds, floatBitsToUint(p.offset), p.id);
    scratch[primitive_address(p.number) + 1] = uvec4(p.corners, flags);
}
#endif

ivec4 load_bounds(int number) {
    return ivec4(read_scratch(primitive_address(number)).xxyy) >> ivec4(0, 16, 0, 16) & 0xFFFF;
}

Primitive load_primitive(int number) {
    uvec4 first = read_scratch(primitive_address(number));
    ivec4 second = ivec4(read_scratch(primitive_address(number) + 1));
    int flags = second.w;
    return Primitive(
        number,
        int(first.w),
        flags >> 8,
        second.xyz,
        flags >> 6 & 3,
        flags >> 2 & 15,
        (flags & 2) != 0,
        (flags & 1) != 0,
        uintBitsToFloat(first.z),
        load_bounds(number)
    );
}

// The pixels, of those allowed, that may have a sample between two corners in subpixels.
ivec4 pixels_within(ivec2 low, ivec2 high, ivec4 allowed) {
    ivec2 first = (low + 127 - batch.sample_reach) >> 8;
    ivec2 last = (high - 128 + batch.sample_reach) >> 8;
    return ivec4(max(first, allowed.xy), min(last, allowed.zw));
}

// The walker visits cells: pixels on the visibility path, and tiles on the ordered one.
ivec4 cells_of(ivec4 bounds) { return bounds >> batch.cell_log2; }
