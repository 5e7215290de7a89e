// Sampling for one kind of texture. A kernel has a copy for each kind that it reads, with:
//
//   NAMED(f)      this copy's name for a function
//   AXES          how many are filtered. The next one is an array's layer.
//   IS_ARRAY, IS_CUBE, IS_RECTANGLE, IS_MULTISAMPLED
//   LAYOUT        one of the widest
//   FILTERING     the most that any draw of the batch needs

#define FILTERED_AXES ivec3(1, AXES > 1, AXES > 2)
#define IS_INTEGER (LAYOUT == LAYOUT_INT32)
#if IS_INTEGER
#define TEXEL uvec4
#define FROM_WORDS(words) (words)
#else
#define TEXEL vec4
#define FROM_WORDS(words) load_floats(words)
#endif

TEXEL NAMED(read_texel)(Level level, int index) {
#if LAYOUT == LAYOUT_FLOAT32 || LAYOUT == LAYOUT_INT32
    int at = address_of(level) + 4 * index;
    return FROM_WORDS(
        uvec4(read_images(at), read_images(at + 1), read_images(at + 2), read_images(at + 3))
    );
#else
    uint word = read_images(address_of(level) + index);
#if LAYOUT == LAYOUT_UNORM8
    return from_unorm8(word);
#elif LAYOUT == LAYOUT_SRGB8
    return from_srgb8(word);
#else
    return vec4(LAYOUT == LAYOUT_DEPTH24 ? from_depth24(word) : load_float(word), ZERO, ZERO, ONE);
#endif
#endif
}

TEXEL NAMED(tap)(Texture image, Level level, Lookup lookup, ivec3 texel) {
#if IS_CUBE && FILTERING > FILTERING_NEAREST
    if (image.seamless == 1) {
        ivec3 across = across_seam(texel.xy, level.face, level.size.x);
        texel.xy = across.xy;
        level.face = across.z;
    }
#endif
    bool is_held = holds(level, texel);
    TEXEL stored = NAMED(read_texel)(level, is_held ? texel_index(level, texel) : 0);
    TEXEL border = FROM_WORDS(uvec4(image.border_words));
    TEXEL color = is_held ? stored : border;
#if LAYOUT == LAYOUT_DEPTH24 || LAYOUT == LAYOUT_DEPTH32F
    float reference =
        LAYOUT == LAYOUT_DEPTH24 ? saturate(lookup.reference) : limit(lookup.reference, -1.0, 2.0);
    if (lookup.has_reference && image.compare >= 0) {
        color.r = compare_depth(image.compare, reference, color.r);
    }
#endif
    return color;
}

Taps NAMED(taps_along)(int axis, Texture image, Level level, Lookup lookup, bool is_linear) {
    float coordinate = lookup.coordinates[axis];
    int size = level.size[axis];
    if (axis >= AXES) {
        int layer = IS_ARRAY == 1 && axis == AXES
            ? round_to_int(limit(coordinate, ZERO, to_float(size - 1)))
            : 0;
        return Taps(layer, layer, ZERO);
    }
    float u = IS_RECTANGLE == 1 ? coordinate : fmul(coordinate, to_float(size));
    bool is_seamless = IS_CUBE == 1 && image.seamless == 1;
    return find_taps(
        u, lookup.offset[axis], size, is_seamless ? WRAP_CLAMP : image.wrap[axis], is_linear
    );
}

#if FILTERING > FILTERING_NEAREST && !IS_INTEGER
vec4 NAMED(filter_row)(Texture image, Level level, Lookup lookup, Taps x, int y, int z) {
    vec4 first = NAMED(tap)(image, level, lookup, ivec3(x.first, y, z));
    return lerp(first, NAMED(tap)(image, level, lookup, ivec3(x.second, y, z)), x.weight);
}

vec4 NAMED(filter_slice)(Texture image, Level level, Lookup lookup, Taps x, Taps y, int z) {
    vec4 first = NAMED(filter_row)(image, level, lookup, x, y.first, z);
#if AXES > 1
    return lerp(first, NAMED(filter_row)(image, level, lookup, x, y.second, z), y.weight);
#else
    return first;
#endif
}
#endif

TEXEL NAMED(filter_level)(Texture image, Level level, Lookup lookup, bool is_linear) {
    Taps x = NAMED(taps_along)(0, image, level, lookup, is_linear);
    Taps y = NAMED(taps_along)(1, image, level, lookup, is_linear);
    Taps z = NAMED(taps_along)(2, image, level, lookup, is_linear);
#if FILTERING == FILTERING_NEAREST || IS_INTEGER
    return NAMED(tap)(image, level, lookup, ivec3(x.first, y.first, z.first));
#elif AXES < 3
    return NAMED(filter_slice)(image, level, lookup, x, y, z.first);
#else
    vec4 first = NAMED(filter_slice)(image, level, lookup, x, y, z.first);
    return lerp(first, NAMED(filter_slice)(image, level, lookup, x, y, z.second), z.weight);
#endif
}

// `lod` is yet to be biased and limited by the sampler.
TEXEL NAMED(filter_levels)(int at, Texture image, Lookup lookup, int face, float lod) {
    lod = limit(fadd(lod, image.lod_bias), image.min_lod, image.max_lod);
    bool is_linear = (less_equal(lod, ZERO) ? image.mag_filter : image.min_filter) == FILTER_LINEAR;

    lod = limit(lod, ZERO, to_float(image.levels - 1));
    bool blends_levels = image.mip_filter == FILTER_LINEAR;
    int first = blends_levels ? int(ffloor(lod)) : -int(ffloor(fsub(0.5, lod)));
#if IS_INTEGER
    return NAMED(filter_level)(
        image, load_level(at, image, FILTERED_AXES, first, face), lookup, false
    );
#else
    // A loop holds one copy of the filter, and skips the second level where it has no weight.
    float weight = blends_levels ? fsub(lod, ffloor(lod)) : ZERO;
    vec4 color = vec4(ZERO);
    int step = 0;
    do {
        Level level = load_level(at, image, FILTERED_AXES, first + step, face);
        vec4 filtered = NAMED(filter_level)(image, level, lookup, is_linear);
        color = step == 0 ? filtered : lerp(color, filtered, weight);
    } while (++step < (same(weight, ZERO) ? 1 : 2 + batch.zero));
    return color;
#endif
}

TEXEL NAMED(filter_footprint)(int at, Texture image, Lookup lookup, int face) {
    vec3 size = IS_RECTANGLE == 1 ? vec3(ONE) : vec3(base_size(image, FILTERED_AXES));
    vec2 squares = vec2(
        squared_length(fmul(lookup.dx, size), AXES), squared_length(fmul(lookup.dy, size), AXES)
    );
    float longer = limit_square(fmax(squares.x, squares.y));

#if FILTERING < FILTERING_ANISOTROPIC || IS_INTEGER
    float lod = lookup.has_gradients ? fadd(level_of_detail(longer), lookup.lod) : lookup.lod;
    return NAMED(filter_levels)(at, image, lookup, face, lod);
#else
    squares = vec2(limit_square(squares.x), limit_square(squares.y));
    bool is_y_longer = less(squares.x, squares.y);
    if (image.anisotropy > 1) longer = fmax(squares.x, squares.y);
    int taps =
        lookup.has_gradients ? count_taps(longer, fmin(squares.x, squares.y), image.anisotropy) : 1;
    float count = to_float(taps);
    float detail = level_of_detail(fdiv(longer, fmul(count, count)));
    float lod = lookup.has_gradients ? fadd(detail, lookup.lod) : lookup.lod;

    vec3 centre = lookup.coordinates;
    vec3 along = is_y_longer ? lookup.dy : lookup.dx;
    bvec3 moves = bvec3(FILTERED_AXES * int(taps > 1));
    vec4 sum = vec4(ZERO);
    int i = 0;
    do {
        float place = fsub(fdiv(fadd(to_float(i), 0.5), count), 0.5);
        lookup.coordinates = mix(centre, fadd(centre, fmul(along, vec3(place))), moves);
        vec4 color = NAMED(filter_levels)(at, image, lookup, face, lod);
        sum = i == 0 ? color : fadd(sum, color);
    } while (++i < taps);
    return vec4(fdiv(sum.r, count), fdiv(sum.g, count), fdiv(sum.b, count), fdiv(sum.a, count));
#endif
}

TEXEL NAMED(sample_texture)(int at, Lookup lookup) {
    Texture image = load_texture(at);
    int face = 0;
#if IS_CUBE
    face = project_onto_cube(lookup);
#endif
#if FILTERING < FILTERING_MIPMAPPED
    Level level = load_level(at, image, FILTERED_AXES, 0, face);
    bool is_linear = FILTERING == FILTERING_LINEAR && image.mag_filter == FILTER_LINEAR;
    return swizzled(NAMED(filter_level)(image, level, lookup, is_linear), image.swizzle);
#else
    return swizzled(NAMED(filter_footprint)(at, image, lookup, face), image.swizzle);
#endif
}

// `which` is a level, or a sample if the texture is multisampled.
TEXEL NAMED(fetch_texel)(int at, ivec3 texel, int which) {
    Texture image = load_texture(at);
    TEXEL outside = FROM_WORDS(uvec4(0u));
    if (which < 0 || which >= (IS_MULTISAMPLED == 1 ? image.samples : image.levels)) return outside;
    Level level = load_level(at, image, FILTERED_AXES, IS_MULTISAMPLED == 1 ? 0 : which, 0);
    if (!holds(level, texel)) return outside;
    int index = texel_index(level, texel);
    if (IS_MULTISAMPLED == 1) index = index * image.samples + which;
    return swizzled(NAMED(read_texel)(level, index), image.swizzle);
}

ivec3 NAMED(level_size)(int at, int level_index) {
    Texture image = load_texture(at);
    return load_level(at, image, FILTERED_AXES, clamp(level_index, 0, image.levels - 1), 0).size;
}

#undef FILTERED_AXES
#undef IS_INTEGER
#undef TEXEL
#undef FROM_WORDS
