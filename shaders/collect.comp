// One thread for each tile lists those that a primitive touched, so that the rest cost nothing.

#include "queues.glsl"
#include "views.glsl"
#include "tiles.glsl"

void run() {
    int tile = thread_index();
    if (tile >= batch.tiles) return;
    uint root = work[root_address(tile)];
    if (root == 0u) return;
    work[root_address(tile)] = 0u;

    int place = int(atomicAdd(work[TILE_COUNT], 1u));
    work[batch.tile_list + 2 * place] = uint(tile);
    work[batch.tile_list + 2 * place + 1] = root;
    require_groups(TILE_DISPATCH, place + 1);
}
