// A vertex on the screen, and how it is kept in scratch memory.

// Snapped coordinates stay within ±2^23, so they need 25 bits, and leave 7 each for flags.
const int MAX_COORDINATE = 1 << 23;
const int FLAG_BITS = 7;

const int OUTSIDE_VIEW = 0x3F;  // one bit for each plane of the view volume
const int STARTS_HIDDEN_EDGE = 1 << 6;
const int NEEDS_CLIPPING = 1 << 7;
const int NOT_FINITE = 1 << 8;

struct ScreenVertex {
    ivec2 xy;  // in subpixels
    float z;
    float inverse_w;
    int flags;
};

int snap(float window) {
    return round_to_int(limit(fmul(window, 256.0), -float(MAX_COORDINATE), float(MAX_COORDINATE)));
}

ScreenVertex project(vec4 position, Viewport viewport) {
    float inverse_w = fdiv(ONE, limit(position.w, POWER_OF_TWO(-100), POWER_OF_TWO(126)));
    vec3 window = fadd(fmul(fmul(position.xyz, vec3(inverse_w)), viewport.scale), viewport.centre);
    return ScreenVertex(ivec2(snap(window.x), snap(window.y)), window.z, inverse_w, 0);
}

ScreenVertex load_screen_vertex(int vertex) {
    uvec4 words = read_scratch(vertex);
    ivec2 flags = ivec2(words.xy) & (1 << FLAG_BITS) - 1;
    vec2 floats = uintBitsToFloat(words.zw);
    return ScreenVertex(
        ivec2(words.xy) >> FLAG_BITS, floats.x, floats.y, flags.x | flags.y << FLAG_BITS
    );
}

// Beside each screen vertex is its clip position or, in a polygon's slot, its weights and its
// shape coordinates.
vec4 load_position(int vertex) { return uintBitsToFloat(read_scratch(batch.positions + vertex)); }

// Varyings are kept four to a row.
int varying_address(int vertex, int row) {
    return batch.varyings + vertex * batch.varying_rows + row;
}

#if WRITES_SCRATCH
void store_screen_vertex(int vertex, ScreenVertex v) {
    ivec2 flags = ivec2(v.flags, v.flags >> FLAG_BITS) & (1 << FLAG_BITS) - 1;
    scratch[vertex] = uvec4(v.xy << FLAG_BITS | flags, floatBitsToUint(vec2(v.z, v.inverse_w)));
}

void store_position(int vertex, vec4 position) {
    scratch[batch.positions + vertex] = float_bits(position);
}
#endif
