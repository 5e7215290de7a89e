// Sampling for one kind of texture. A kernel has a copy for each kind that it reads, with:
//
//   NAMED(f)                   this copy's name for a function
//   AXES                       how many are filtered. The next one is an array's layer.
//   IS_ARRAY, IS_CUBE, IS_RECTANGLE
//   LAYOUT
//   FILTERING                  the most that any draw of the batch needs

#define FILTERED_AXES ivec3(1, AXES > 1, AXES > 2)

vec4 NAMED(read_texel)(Level level, ivec3 texel) {
    int index = texel_index(level, texel);
#if LAYOUT == LAYOUT_UNORM8
    return from_unorm8(read_images(level.address + index));
#elif LAYOUT == LAYOUT_FLOAT32
    int at = level.address + 4 * index;
    return load_floats(uvec4(read_images(at), read_images(at + 1), read_images(at + 2), read_images(at + 3)));
#else
    return vec4(from_depth24(read_images(level.address + index)), ZERO, ZERO, ONE);
#endif
}

vec4 NAMED(tap)(Texture image, Level level, Lookup lookup, ivec3 texel) {
    bool is_held = holds(level, texel);
    vec4 color = mix(image.border_color, NAMED(read_texel)(level, is_held ? texel : ivec3(0)), bvec4(is_held));
#if LAYOUT == LAYOUT_DEPTH24
    if (lookup.has_reference && image.compare >= 0) {
        color.r = compare_depth(image.compare, saturate(lookup.reference), color.r);
    }
#endif
    return color;
}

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

Taps NAMED(taps_along)(int axis, Texture image, Level level, Lookup lookup, bool is_linear) {
    float coordinate = lookup.coordinates[axis];
    int size = level.size[axis];
    if (axis >= AXES) {
        int layer = IS_ARRAY == 1 && axis == AXES ? round_to_int(limit(coordinate, ZERO, to_float(size - 1))) : 0;
        return Taps(layer, layer, ZERO);
    }
    float u = IS_RECTANGLE == 1 ? coordinate : fmul(coordinate, to_float(size));
    return find_taps(u, lookup.offset[axis], size, image.wrap[axis], is_linear);
}

vec4 NAMED(filter_level)(Texture image, Level level, Lookup lookup, bool is_linear) {
    Taps x = NAMED(taps_along)(0, image, level, lookup, is_linear);
    Taps y = NAMED(taps_along)(1, image, level, lookup, is_linear);
    Taps z = NAMED(taps_along)(2, image, level, lookup, is_linear);
#if FILTERING == FILTERING_NEAREST
    return NAMED(tap)(image, level, lookup, ivec3(x.first, y.first, z.first));
#elif AXES < 3
    return NAMED(filter_slice)(image, level, lookup, x, y, z.first);
#else
    vec4 first = NAMED(filter_slice)(image, level, lookup, x, y, z.first);
    return lerp(first, NAMED(filter_slice)(image, level, lookup, x, y, z.second), z.weight);
#endif
}

vec4 NAMED(sample_texture)(int at, Lookup lookup) {
    Texture image = load_texture(at);
    int face = 0;
#if IS_CUBE
    face = project_onto_cube(lookup);
#endif

#if FILTERING != FILTERING_MIPMAPPED
    Level level = load_level(at, image, FILTERED_AXES, 0, face);
    bool is_linear = FILTERING == FILTERING_LINEAR && image.mag_filter == FILTER_LINEAR;
    vec4 color = NAMED(filter_level)(image, level, lookup, is_linear);
#else
    float lod = lookup.lod;
    if (lookup.has_gradients) {
        vec3 size = IS_RECTANGLE == 1 ? vec3(ONE) : vec3(base_size(image, FILTERED_AXES));
        lod = fadd(level_of_detail(fmul(lookup.dx, size), fmul(lookup.dy, size), AXES), lod);
    }
    lod = limit(fadd(lod, image.lod_bias), image.min_lod, image.max_lod);
    bool is_linear = (less_equal(lod, ZERO) ? image.mag_filter : image.min_filter) == FILTER_LINEAR;

    lod = limit(lod, ZERO, to_float(image.levels - 1));
    bool blends_levels = image.mip_filter == FILTER_LINEAR;
    int first = blends_levels ? int(ffloor(lod)) : -int(ffloor(fsub(0.5, lod)));
    float weight = blends_levels ? fsub(lod, ffloor(lod)) : ZERO;

    // A loop holds one copy of the filter, and skips the second level where it has no weight.
    vec4 color = vec4(ZERO);
    int step = 0;
    do {
        Level level = load_level(at, image, FILTERED_AXES, first + step, face);
        vec4 filtered = NAMED(filter_level)(image, level, lookup, is_linear);
        color = step == 0 ? filtered : lerp(color, filtered, weight);
    } while (++step < (same(weight, ZERO) ? 1 : 2 + batch.zero));
#endif
    return swizzled(color, image.swizzle);
}

vec4 NAMED(fetch_texel)(int at, ivec3 texel, int level_index) {
    Texture image = load_texture(at);
    if (level_index < 0 || level_index >= image.levels) return vec4(ZERO);
    Level level = load_level(at, image, FILTERED_AXES, level_index, 0);
    return holds(level, texel) ? swizzled(NAMED(read_texel)(level, texel), image.swizzle) : vec4(ZERO);
}

ivec3 NAMED(level_size)(int at, int level_index) {
    Texture image = load_texture(at);
    return load_level(at, image, FILTERED_AXES, clamp(level_index, 0, image.levels - 1), 0).size;
}

#undef FILTERED_AXES
