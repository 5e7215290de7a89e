// Threads share out the cells within each primitive's bounds, and do one thing at each that it
// covers. Which thing is set by ACTION:
//
//   BIN     sets its bit in a tile's mask, for the ordered path
//   DEPTH   lowers a pixel's depth key
//   TIE     then lowers the tie key, where its depth was the least
//   BOTH    does those two in one 64-bit atomic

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
        if (is_first) is_first = atomicOr(masks[mask_address(tile, level, bit >> 5)], 1u << (bit & 31)) == 0u;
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

int compare = 0;  // the depth function of the primitive in hand

void visit(Primitive primitive, Piece piece, int piece_index, ivec2 pixel) {
    Edges edges = edges_at(piece, pixel);
    if (!covers(piece, edges)) return;
    int address = pixel_number(pixel, view);
    uint depth = depth_key(to_depth24(depth_at(piece, edges)));
    uint tie = tie_key(primitive.number, piece_index, compare);
#if ACTION == WALK_DEPTH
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
#endif

// The cells are numbered row by row, and this thread takes every `lanes`th from `lane`.
void walk(int number, uint lane, uint lanes) {
    Primitive primitive = load_primitive(number);
    view = view_of_primitive(number);
#if ACTION != WALK_BIN
    compare = load_depth_test(load_draw(primitive.draw * DRAW_SIZE).settings + DEPTH_TEST_AT).compare;
#endif
    ivec4 cells = cells_of(primitive.bounds);
    uint width = uint(cells.z - cells.x + 1);
    ivec2 start = cells.xy + ivec2(lane % width, lane / width);
    ivec2 stride = ivec2(lanes % width, lanes / width);
    if (start.y > cells.w) return;

    // On llvmpipe a `for` pays for its body once more than a `do` does.
    int piece_index = 0;
    do {
        Piece piece = load_piece(primitive, piece_index);
        ivec2 cell = start;
        do {
            visit(primitive, piece, piece_index, cell);
            cell += stride;
            if (cell.x > cells.z) cell += ivec2(-int(width), 1);
        } while (cell.y <= cells.w);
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
        walk(int(read_work(walk_queue(size_class) + place)), uint(group * GROUP_SIZE + local_index()) & lanes - 1u, lanes);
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
