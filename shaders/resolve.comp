// The end of the visibility path. One thread for each pixel of a touched tile shades its winner.

#include "fragment.glsl"
#include "visibility.glsl"

#define WRITE(location, type) \
    target##location[owner.address] = write_opaque(blend, outputs.color##location, target##location[owner.address]);

void run() {
    Owner owner = find_owner();
    if (!owner.has_pixel) return;
    uint tie = read_winners(2 * owner.address);
    if (tie == NO_WINNER) return;
    uint depth = depth_key(read_winners(2 * owner.address + 1));
    winners[2 * owner.address] = NO_WINNER;
    winners[2 * owner.address + 1] = NO_WINNER;

    ivec2 winner = tie_owner(tie);
    Primitive primitive = load_primitive(winner.x);
    Draw draw = load_draw(primitive.draw * DRAW_SIZE);
    if (!passes(load_depth_test(draw.settings + DEPTH_TEST_AT).compare, depth, depths[owner.address])) return;
    depths[owner.address] = depth;

    FragmentOutputs outputs = shade_fragment(draw, primitive, load_piece(primitive, winner.y), owner.pixel);
    Blend blend = load_blend(draw.settings + BLEND_AT);
    FOR_EACH_COLOR(WRITE)
}
