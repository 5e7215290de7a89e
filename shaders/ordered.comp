// The ordered path. One thread owns a pixel, goes through its tile's primitives in order, and
// keeps the pixel's values in registers. Threads search apart and then shade together.

#include "fragment.glsl"

#define DECLARE(location, format, stored, given) stored held##location[SAMPLES];
#define LOAD(location, format, stored, given) held##location[i] = target##location[address];
#define STORE(location, format, stored, given) target##location[address] = held##location[i];
#define WRITE(location, format, stored, given) { \
        Write write = begin_write(draw.settings, location, format, outputs.second, true); \
        FOR_SAMPLES(i, samples) { \
            held##location[i] = write_color(write, outputs.color##location, held##location[i]); \
        } \
    }

Owner owner;
FOR_EACH_COLOR(DECLARE)
uint held_depth[SAMPLES];
uint held_stencil[SAMPLES];
uint samples_passed = 0u;

// The search's place: the current word of each level, and the bits of it still to visit. Level 3
// is the root.
uvec4 pending;
ivec3 current = ivec3(0);
int number = -1;
int piece_index = 0;
int pieces = 0;

// What it found last
Primitive primitive;
Piece piece;
Draw draw;

// Takes the lowest pending bit of a level, and returns its number.
int take_bit(inout uint bits, int word) {
    int bit = word * 32 + findLSB(bits);
    bits &= bits - 1u;
    return bit;
}

// The tile's next primitive, or -1.
int next_in_tile() {
    if (pending == uvec4(0u)) return -1;
    if (pending.xyz == uvec3(0u)) {
        current.z = take_bit(pending.w, 0);
        pending.z = read_masks(mask_address(owner.tile, 2, current.z));
    }
    if (pending.xy == uvec2(0u)) {
        current.y = take_bit(pending.z, current.z);
        pending.y = read_masks(mask_address(owner.tile, 1, current.y));
    }
    if (pending.x == 0u) {
        current.x = take_bit(pending.y, current.y);
        pending.x = read_masks(mask_address(owner.tile, 0, current.x));
    }
    return owner.view * batch.view_primitives + take_bit(pending.x, current.x);
}

// The next primitive whose bounds hold the pixel, or -1.
int next_nearby() {
    int candidate;
    bool is_nearby;
    do {
        candidate = next_in_tile();
        ivec4 bounds = load_bounds(max(candidate, 0));
        is_nearby = clamp(owner.pixel, bounds.xy, bounds.zw) == owner.pixel;
    } while (candidate >= 0 && !is_nearby);
    return candidate;
}

// Runs the depth and stencil tests on some samples, and gives those that pass.
int test(int samples, bool has_depth, float depth, int stencil) {
    int settings = draw.settings;
    DepthTest depth_test = load_depth_test(settings + DEPTH_TEST_AT);
    Multisample multisample = load_multisample(settings + MULTISAMPLE_AT);
    StencilTest face =
        load_stencil_test(settings + (primitive.is_front ? FRONT_STENCIL_AT : BACK_STENCIL_AT));
    if (stencil >= 0) face.reference = stencil;

    int passed = 0;
    FOR_SAMPLES(i, samples) {
        Edges edges = edges_at(piece, sample_position(owner.pixel, i, multisample));
        float z = has_depth ? limit_depth(depth, depth_test) : depth_at(piece, edges, depth_test);
        if (test_fragment(depth_test, face, stored_depth(z), held_depth[i], held_stencil[i])) {
            passed |= 1 << i;
            samples_passed++;
        }
    }
    return passed;
}

// Moves on to the next piece that has to be shaded here, and gives its samples, or 0 at the end.
int find_fragment() {
    int samples = 0;
    do {
        if (++piece_index >= pieces) {
            number = next_nearby();
            piece_index = 0;
        }
        if (number >= 0) {
            primitive = load_primitive(number);
            piece = load_piece(primitive, piece_index);
            draw = draw_in_view(primitive.draw, owner.view);
            pieces = piece_count(primitive);
            Multisample multisample = load_multisample(draw.settings + MULTISAMPLE_AT);
            samples = coverage_of(piece, owner.pixel, multisample);
            if (SAMPLES > 1) samples &= multisample.mask;
#if EARLY_TESTS
            if (samples != 0) samples = test(samples, false, ZERO, -1);
#endif
        }
    } while (number >= 0 && samples == 0);
    return samples;
}

void shade(int samples) {
    FragmentOutputs outputs = shade_fragment(draw, primitive, piece, owner.pixel);
#if !EARLY_TESTS
    if (outputs.is_discarded) return;
    if (SAMPLES > 1 && load_multisample(draw.settings + MULTISAMPLE_AT).alpha_to_coverage == 1) {
        samples &= (1 << round_to_int(fmul(saturate(outputs.alpha), float(SAMPLES)))) - 1;
    }
    samples = test(samples, outputs.has_depth, outputs.depth, outputs.stencil);
#endif
    FOR_EACH_COLOR(WRITE)
}

void draw_pixel() {
    pending = uvec4(0u, 0u, 0u, owner.root);
    for (int i = 0; i < SAMPLES; i++) {
        int address = owner.address * SAMPLES + i;
        FOR_EACH_COLOR(LOAD)
        held_depth[i] = batch.has_depth == 1 ? depths[address] : 0u;
        held_stencil[i] = batch.has_stencil == 1 ? stencils[address] : 0u;
    }

    // On llvmpipe a `while` would pay for one more trip through the shader.
    int samples = find_fragment();
    if (samples != 0) {
        do {
            shade(samples);
            samples = find_fragment();
        } while (samples != 0);
    }

    for (int i = 0; i < SAMPLES; i++) {
        int address = owner.address * SAMPLES + i;
        FOR_EACH_COLOR(STORE)
        if (batch.has_depth == 1) depths[address] = held_depth[i];
        if (batch.has_stencil == 1) stencils[address] = held_stencil[i];
    }
    if (batch.has_counter == 1 && samples_passed > 0u) atomicAdd(counter[0], samples_passed);
}

// Each thread clears some words of level 1, and the words below them.
void clear_masks() {
    int words = batch.mask_level2 - batch.mask_level1;
    for (int word = local_index(); word < words; word += GROUP_SIZE) {
        uint bits = read_masks(mask_address(owner.tile, 1, word));
        if (bits != 0u) masks[mask_address(owner.tile, 1, word)] = 0u;
        while (bits != 0u) masks[mask_address(owner.tile, 0, take_bit(bits, word))] = 0u;
    }
    if (local_index() < batch.mask_words - batch.mask_level2) {
        masks[mask_address(owner.tile, 2, local_index())] = 0u;
    }
}

void run() {
    owner = find_owner();
    if (owner.has_pixel) draw_pixel();
    memoryBarrierBuffer();
    barrier();
    if (owner.has_tile) clear_masks();
}
