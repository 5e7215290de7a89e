// The ordered path. One thread owns a pixel, goes through its tile's primitives in order, and
// keeps the pixel's values in registers. Threads search apart and then shade together.

#include "fragment.glsl"

#define DECLARE(location, stored, given) stored held##location;
#define LOAD(location, stored, given) held##location = target##location[owner.address];
#define WRITE(location, stored, given) held##location = write_color(blend, outputs.color##location, held##location);
#define STORE(location, stored, given) target##location[owner.address] = held##location;

Owner owner;
FOR_EACH_COLOR(DECLARE)
uint held_depth = 0u;
uint held_stencil = 0u;
uint samples_passed = 0u;

// The search's place: the current word of each level, and the bits of it still to visit. Level 3
// is the root.
uvec4 pending;
ivec3 current = ivec3(0);
int number = -1;
int piece_index = 0;
int pieces = 0;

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

// `stencil` is the reference that the shader wrote, or negative.
bool test(Primitive primitive, float depth, int stencil) {
    int settings = load_draw(primitive.draw * DRAW_SIZE).settings;
    StencilTest face = load_stencil_test(settings + (primitive.is_front ? FRONT_STENCIL_AT : BACK_STENCIL_AT));
    if (stencil >= 0) face.reference = stencil;
    DepthTest depth_test = load_depth_test(settings + DEPTH_TEST_AT);
    bool has_passed = test_fragment(depth_test, face, to_depth24(depth), held_depth, held_stencil);
    samples_passed += uint(has_passed);
    return has_passed;
}

// Moves on to the next piece that has to be shaded here. False if there is none.
bool find_fragment() {
    bool is_found = false;
    do {
        if (++piece_index >= pieces) {
            number = next_nearby();
            piece_index = 0;
        }
        if (number >= 0) {
            Primitive primitive = load_primitive(number);
            Piece piece = load_piece(primitive, piece_index);
            Edges edges = edges_at(piece, owner.pixel);
            pieces = piece_count(primitive);
            is_found = covers(piece, edges);
#if EARLY_TESTS
            if (is_found) is_found = test(primitive, depth_at(piece, edges), -1);
#endif
        }
    } while (number >= 0 && !is_found);
    return is_found;
}

void shade() {
    Primitive primitive = load_primitive(number);
    Draw draw = draw_in_view(primitive.draw, owner.view);
    FragmentOutputs outputs = shade_fragment(draw, primitive, load_piece(primitive, piece_index), owner.pixel);
#if !EARLY_TESTS
    if (outputs.is_discarded || !test(primitive, outputs.depth, outputs.stencil)) return;
#endif
    Blend blend = load_blend(draw.settings + BLEND_AT);
    FOR_EACH_COLOR(WRITE)
}

void draw_pixel() {
    pending = uvec4(0u, 0u, 0u, owner.root);
    FOR_EACH_COLOR(LOAD)
    if (batch.has_depth == 1) held_depth = depths[owner.address];
    if (batch.has_stencil == 1) held_stencil = stencils[owner.address];

    // On llvmpipe a `while` would pay for one more trip through the shader.
    if (find_fragment()) {
        do {
            shade();
        } while (find_fragment());
        FOR_EACH_COLOR(STORE)
    }
    if (batch.has_depth == 1) depths[owner.address] = held_depth;
    if (batch.has_stencil == 1) stencils[owner.address] = held_stencil;
    if (batch.has_counter == 1 && samples_passed > 0u) atomicAdd(counter[0], samples_passed);
}

// Each thread clears some words of level 1, and the words below them.
void clear_masks() {
    for (int word = local_index(); word < batch.mask_level2 - batch.mask_level1; word += GROUP_SIZE) {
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
