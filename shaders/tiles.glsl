// Tiles, and for the ordered path each tile's set of primitives: a tree of bit masks, four words
// deep. A bit is set where the word below it is not zero. Between batches, every word is zero.

const int TILE_SIZE = 1 << TILE_LOG2;

int tile_of(ivec2 cell, int view) {
    return view * batch.view_tiles + cell.y * batch.tiles_wide + cell.x;
}

// The roots are kept apart, as they also mark the tiles that the visibility path touches.
int root_address(int tile) { return batch.roots + tile; }

// Level 0 has a bit for each primitive of the view, and each level a bit for each word below it.
int mask_address(int tile, int level, int word) {
    int start = level == 0 ? 0 : level == 1 ? batch.mask_level1 : batch.mask_level2;
    return tile * batch.mask_words + start + word;
}

// A tile that collect.comp listed, and the pixel of it that this thread owns.
struct Owner {
    bool has_tile;
    bool has_pixel;
    int view;
    int tile;
    uint root;
    ivec2 pixel;
    int address;  // of the pixel, in the target's images
};

Owner find_owner() {
    Owner owner;
    owner.has_tile = group_index() < int(read_work(TILE_COUNT));
    int entry = batch.tile_list + 2 * (owner.has_tile ? group_index() : 0);
    owner.tile = int(read_work(entry));
    owner.root = read_work(entry + 1);
    owner.view = int(uint(owner.tile) / uint(batch.view_tiles));
    uint in_view = uint(owner.tile - owner.view * batch.view_tiles);
    uvec2 cell = uvec2(in_view % uint(batch.tiles_wide), in_view / uint(batch.tiles_wide));
    owner.pixel =
        ivec2(cell) * TILE_SIZE + ivec2(local_index() & TILE_SIZE - 1, local_index() >> TILE_LOG2);
    owner.has_pixel = owner.has_tile && owner.pixel.x < batch.width && owner.pixel.y < batch.height;
    owner.address = batch.first_pixel + pixel_number(owner.pixel, owner.view);
    return owner;
}
