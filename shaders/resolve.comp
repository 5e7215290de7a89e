// The end of the visibility path. One thread for each pixel of a touched tile shades its winner.

#include "fragment.glsl"
#include "visibility.glsl"

#define WRITE(location, stored, given) \
    target##location[owner.address] = write_opaque(blend, outputs.color##location, target##location[owner.address]);

void run() {
    Owner owner = find_owner();
    if (!owner.has_pixel) return;
    int key = 2 * pixel_number(owner.pixel, owner.view);
    uint tie = read_winners(key);
    if (tie == NO_WINNER) return;
    uint depth = depth_key(read_winners(key + 1));
    winners[key] = NO_WINNER;
    winners[key + 1] = NO_WINNER;

    ivec2 winner = tie_owner(tie);
    Primitive primitive = load_primitive(winner.x);
    Draw draw = draw_in_view(primitive.draw, owner.view);
    if (!passes(load_depth_test(draw.settings + DEPTH_TEST_AT).compare, depth, depths[owner.address])) return;
    depths[owner.address] = depth;

    FragmentOutputs outputs = shade_fragment(draw, primitive, load_piece(primitive, winner.y), owner.pixel);
    Blend blend = load_blend(draw.settings + BLEND_AT);
    FOR_EACH_COLOR(WRITE)
}
