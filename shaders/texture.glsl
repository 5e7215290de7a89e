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
    int address;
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
    int which = level * image.faces + face;
    int address = int(read_records(at + TEXTURE_SIZE + (which >> 2))[which & 3]);
    return Level(address, max(base_size(image, axes) >> level * axes, 1), image.border * axes);
}

bool holds(Level level, ivec3 texel) {
    return all(greaterThanEqual(texel, -level.border)) && all(lessThan(texel, level.size + level.border));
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
        u = limit(u, ZERO, to_float(size));
        wrap = is_linear ? WRAP_CLAMP_TO_BORDER : WRAP_CLAMP_TO_EDGE;
    }
    u = fsub(limit(u, -1073741824.0, 1073741824.0), is_linear ? 0.5 : ZERO);
    float whole = ffloor(u);
    int i = int(whole) + offset;

    int period = wrap == WRAP_MIRRORED_REPEAT ? 2 * size : size;
    int reduced = int(uint(i < 0 ? ~i : i) % uint(period));
    if (wrap <= WRAP_MIRRORED_REPEAT) i = i < 0 ? period - 1 - reduced : reduced;
    return Taps(wrapped(i, size, wrap), wrapped(i + 1, size, wrap), is_linear ? fsub(u, whole) : ZERO);
}

vec4 lerp(vec4 a, vec4 b, float weight) {
    return mix(fadd(a, fmul(vec4(weight), fsub(b, a))), a, bvec4(same(weight, ZERO)));
}

float squared_length(vec3 v, int axes) {
    vec3 squares = fmul(v, v);
    float sum = axes > 1 ? fadd(squares.x, squares.y) : squares.x;
    return axes > 2 ? fadd(sum, squares.z) : sum;
}

// The gradients are in texels. The logarithm is a parabola between powers of two.
float level_of_detail(vec3 dx, vec3 dy, int axes) {
    float longest = fmax(squared_length(dx, axes), squared_length(dy, axes));
    uint bits = floatBitsToUint(limit(longest, POWER_OF_TWO(-60), POWER_OF_TWO(60)));
    float f = fsub(hidden(bits & 0x7FFFFFu | 0x3F800000u), ONE);
    float curve = fadd(f, fmul(fmul(0.346607, f), fsub(ONE, f)));
    return fmul(fadd(to_float(int(bits >> 23) - 127), curve), 0.5);
}

int cube_face(vec3 direction) {
    vec3 size = vec3(fabs(direction.x), fabs(direction.y), fabs(direction.z));
    int axis = less_equal(size.y, size.x) && less_equal(size.z, size.x) ? 0 : less_equal(size.z, size.y) ? 1 : 2;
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

// The reference is within 0 to 1 and a depth is a number, so exactly one of the three holds.
float compare_depth(int compare, float reference, float depth) {
    int relation = less(reference, depth) ? COMPARE_LESS : same(reference, depth) ? COMPARE_EQUAL : COMPARE_GREATER;
    return (compare & relation) != 0 ? ONE : ZERO;
}

float swizzle_channel(vec4 color, int source) {
    return source == SWIZZLE_RED ? color.r
        : source == SWIZZLE_GREEN ? color.g
        : source == SWIZZLE_BLUE ? color.b
        : source == SWIZZLE_ALPHA ? color.a
        : source == SWIZZLE_ZERO ? ZERO
        : ONE;
}

vec4 swizzled(vec4 color, ivec4 sources) {
    return vec4(
        swizzle_channel(color, sources.r),
        swizzle_channel(color, sources.g),
        swizzle_channel(color, sources.b),
        swizzle_channel(color, sources.a)
    );
}
