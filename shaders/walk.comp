// Threads share out the cells within each primitive's bounds, and do one thing at each that it
// covers. Which thing is set by ACTION:
//
//   BIN     sets its bit in a tile's mask, for the ordered path
//   DEPTH   lowers a pixel's depth key
//   TIE     then lowers the tie key, where its depth was the least
//   BOTH    does those two in one 64-bit atomic
//   DIRECT  updates the target's depth itself, for a batch that writes no colour

#include "formats.glsl"
#include "queues.glsl"
#include "views.glsl"
#include "projection.glsl"
#include "primitive.glsl"
#include "coverage.glsl"
#include "tiles.glsl"
#include "visibility.glsl"
#if ACTION == WALK_BOTH
#include "wide_atomics.glsl"
#endif

int view = 0;  // of the primitive in hand

#if ACTION == WALK_BIN
void visit(Primitive primitive, Piece piece, int piece_index, ivec2 cell) {
    ivec4 pixels = cell.xyxy * TILE_SIZE + ivec4(0, 0, TILE_SIZE - 1, TILE_SIZE - 1);
    pixels = ivec4(max(pixels.xy, primitive.bounds.xy), min(pixels.zw, primitive.bounds.zw));
    if (!covers(piece, edges_within(piece, pixels))) return;

    // Whoever sets a word's first bit tells the level above.
    int tile = tile_of(cell, view);
    int in_view = primitive.number - view * batch.view_primitives;
    bool is_first = true;
    for (int level = 0; level < 3; level++) {
        int bit = in_view >> 5 * level;
        if (is_first) {
            is_first = atomicOr(masks[mask_address(tile, level, bit >> 5)], 1u << (bit & 31)) == 0u;
        }
    }
    if (is_first) atomicOr(work[root_address(tile)], 1u << (in_view >> 15));
}
#else
int marked_tile = -1;

void mark(ivec2 pixel) {
    int tile = tile_of(pixel >> TILE_LOG2, view);
    if (tile != marked_tile) work[root_address(tile)] = 1u;
    marked_tile = tile;
}

// Of the primitive in hand
DepthTest depth_test;
Multisample multisample;

void visit_sample(Primitive primitive, Piece piece, int piece_index, ivec2 pixel, int which) {
    Edges edges = edges_at(piece, sample_position(pixel, which, multisample));
    if (!covers(piece, edges) || (SAMPLES > 1 && (multisample.mask >> which & 1) == 0)) return;
    int address = pixel_number(pixel, view) * SAMPLES + which;
    uint stored = stored_depth(depth_at(piece, edges, depth_test));
    uint depth = depth_key(stored);
    uint tie = tie_key(primitive.number, piece_index, depth_test.compare);
#if ACTION == WALK_DIRECT
    address += batch.first_pixel * SAMPLES;
    if (batch.greater_wins == 1) atomicMax(depths[address], stored);
    else atomicMin(depths[address], stored);
#elif ACTION == WALK_DEPTH
    atomicMin(winners[2 * address + 1], depth);
#elif ACTION == WALK_TIE
    if (read_winners(2 * address + 1) != depth) return;
    atomicMin(winners[2 * address], tie);
    mark(pixel);
#else
    lower_pair(address, tie, depth);
    mark(pixel);
#endif
}

void visit(Primitive primitive, Piece piece, int piece_index, ivec2 pixel) {
    for (int i = 0; i < SAMPLES; i++) visit_sample(primitive, piece, piece_index, pixel, i);
}
#endif

// The cells are numbered row by row, and this thread takes every `lanes`th from `lane`. The loops
// are `do` loops because on llvmpipe a `for` pays for its body once more.
void walk_piece(Primitive primitive, int piece_index, uint lane, uint lanes) {
    Piece piece = load_piece(primitive, piece_index);
    ivec2 low = min(min(piece.xy[0], piece.xy[1]), piece.xy[2]);
    ivec2 high = max(max(piece.xy[0], piece.xy[1]), piece.xy[2]);
    ivec4 cells = cells_of(pixels_within(low, high, primitive.bounds));
    uint width = uint(max(cells.z - cells.x + 1, 1));
    ivec2 cell = cells.xy + ivec2(lane % width, lane / width);
    ivec2 stride = ivec2(lanes % width, lanes / width);
    if (cell.x > cells.z || cell.y > cells.w) return;
    do {
        visit(primitive, piece, piece_index, cell);
        cell += stride;
        if (cell.x > cells.z) cell += ivec2(-int(width), 1);
    } while (cell.y <= cells.w);
}

void walk(int number, uint lane, uint lanes) {
    Primitive primitive = load_primitive(number);
    view = view_of_primitive(number);
#if ACTION != WALK_BIN
    int settings = load_draw(primitive.draw * DRAW_SIZE).settings;
    depth_test = load_depth_test(settings + DEPTH_TEST_AT);
    multisample = load_multisample(settings + MULTISAMPLE_AT);
#endif
    int piece_index = 0;
    do {
        walk_piece(primitive, piece_index, lane, lanes);
    } while (++piece_index < piece_count(primitive));
}

// The groups take the size classes in turn, the largest first.
void walk_group(int group) {
    int size_class = SIZE_CLASSES - 1;
    for (int larger = SIZE_CLASSES - 1; larger > 0; larger--) {
        int groups = groups_for(larger, int(read_work(WALK_COUNTS + larger)));
        if (size_class == larger && group >= groups) {
            group -= groups;
            size_class--;
        }
    }
    int shift = lanes_log2(size_class);
    int place = shift >= LINEAR_GROUP_LOG2
        ? group >> shift - LINEAR_GROUP_LOG2
        : group * GROUP_SIZE + local_index() >> shift;
    uint lanes = 1u << shift;
    if (place < int(read_work(WALK_COUNTS + size_class))) {
        uint lane = uint(group * GROUP_SIZE + local_index()) & (lanes - 1u);
        walk(int(read_work(walk_queue(size_class) + place)), lane, lanes);
    }
}

// There may be more groups' worth of work than one dispatch can hold.
void run() {
    int group = group_index();
    do {
        walk_group(group);
        group += group_count();
    } while (group < int(read_work(WALK_GROUPS)));
}
