// The parts of sampling that are the same for every kind of texture.

// What a shader asks for. Without gradients, `lod` is the level, and with them it is a bias.
struct Lookup {
    vec3 coordinates;
    float lod;
    bool has_gradients;
    vec3 dx;
    vec3 dy;
    ivec3 offset;
    bool has_reference;
    float reference;
};

struct Level {
    int addresses;  // the word of the records with the address of its first face
    int face;
    ivec3 size;  // without the border
    ivec3 border;
};

// The two texels that a coordinate lies between, and the weight of the second.
struct Taps {
    int first;
    int second;
    float weight;
};

int texture_address(Draw draw, int sampler) {
    return int(read_records(draw.textures + (sampler >> 2))[sampler & 3]);
}

// `axes` has 1 for each that is filtered.
ivec3 base_size(Texture image, ivec3 axes) { return image.size - 2 * image.border * axes; }

// After a texture's record come the addresses of its images.
Level load_level(int at, Texture image, ivec3 axes, int level, int face) {
    ivec3 size = max(base_size(image, axes) >> level * axes, 1);
    return Level(4 * (at + TEXTURE_SIZE) + level * image.faces, face, size, image.border * axes);
}

int address_of(Level level) {
    int word = level.addresses + level.face;
    return int(read_records(word >> 2)[word & 3]);
}

bool holds(Level level, ivec3 texel) {
    return all(greaterThanEqual(texel, -level.border))
        && all(lessThan(texel, level.size + level.border));
}

int texel_index(Level level, ivec3 texel) {
    ivec3 size = level.size + 2 * level.border;
    texel += level.border;
    return (texel.z * size.y + texel.y) * size.x + texel.x;
}

// `i` has been reduced to one period, or is one past it.
int wrapped(int i, int size, int wrap) {
    int mirrored = i < size ? i : max(2 * size - 1 - i, 0);
    return wrap == WRAP_REPEAT ? (i == size ? 0 : i)
        : wrap == WRAP_MIRRORED_REPEAT ? mirrored
        : wrap == WRAP_CLAMP_TO_EDGE ? clamp(i, 0, size - 1)
        : clamp(i, -1, size);
}

// `u` is in texels.
Taps find_taps(float u, int offset, int size, int wrap, bool is_linear) {
    if (wrap == WRAP_CLAMP) {
        u = limit(u, to_float(-offset), to_float(size - offset));
        wrap = is_linear ? WRAP_CLAMP_TO_BORDER : WRAP_CLAMP_TO_EDGE;
    }
    u = fsub(limit(u, -1073741824.0, 1073741824.0), is_linear ? 0.5 : ZERO);
    float whole = ffloor(u);
    int i = int(whole) + offset;

    int period = wrap == WRAP_MIRRORED_REPEAT ? 2 * size : size;
    int reduced = int(uint(i < 0 ? ~i : i) % uint(period));
    if (wrap <= WRAP_MIRRORED_REPEAT) i = i < 0 ? period - 1 - reduced : reduced;
    return Taps(
        wrapped(i, size, wrap), wrapped(i + 1, size, wrap), is_linear ? fsub(u, whole) : ZERO
    );
}

vec4 lerp(vec4 a, vec4 b, float weight) {
    return mix(fadd(a, fmul(vec4(weight), fsub(b, a))), a, bvec4(same(weight, ZERO)));
}

float squared_length(vec3 v, int axes) {
    vec3 squares = fmul(v, v);
    float sum = axes > 1 ? fadd(squares.x, squares.y) : squares.x;
    return axes > 2 ? fadd(sum, squares.z) : sum;
}

float limit_square(float square) { return limit(square, POWER_OF_TWO(-60), POWER_OF_TWO(60)); }

// From a gradient's squared length in texels. The logarithm is a parabola between powers of two.
float level_of_detail(float square) {
    uint bits = floatBitsToUint(square);
    float f = fsub(hidden((bits & 0x7FFFFFu) | 0x3F800000u), ONE);
    float curve = fadd(f, fmul(fmul(0.346607, f), fsub(ONE, f)));
    return fmul(fadd(to_float(int(bits >> 23) - 127), curve), 0.5);
}

// The taps of an anisotropic lookup, for the squared lengths of the two gradients.
int count_taps(float longer, float shorter, int most) {
    float ratio = fneg(ffloor(fneg(fsqrt(fdiv(longer, shorter)))));
    return less(ONE, longer) ? int(limit(ratio, ONE, to_float(most))) : 1;
}

float compare_depth(int compare, float reference, float depth) {
    int relation = less(reference, depth) ? COMPARE_LESS
        : same(reference, depth)          ? COMPARE_EQUAL
                                          : COMPARE_GREATER;
    bool passes = is_nan(depth) ? (compare & COMPARE_NOTEQUAL) == COMPARE_NOTEQUAL
                                : (compare & relation) != 0;
    return passes ? ONE : ZERO;
}

#define SWIZZLED(Vector, zero, one) \
    Vector swizzled(Vector color, ivec4 sources) { \
        Vector result; \
        for (int i = 0; i < 4; i++) { \
            result[i] = sources[i] == SWIZZLE_RED ? color.r \
                : sources[i] == SWIZZLE_GREEN ? color.g \
                : sources[i] == SWIZZLE_BLUE ? color.b \
                : sources[i] == SWIZZLE_ALPHA ? color.a \
                : sources[i] == SWIZZLE_ZERO ? zero \
                : one; \
        } \
        return result; \
    }

SWIZZLED(vec4, ZERO, ONE)
SWIZZLED(uvec4, 0u, 1u)

#include "cube.glsl"
