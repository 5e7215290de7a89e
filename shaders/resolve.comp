// The end of the visibility path. One thread for each pixel of a touched tile shades each of its
// samples' winners once.

#include "fragment.glsl"
#include "visibility.glsl"

#define WRITE(location, format, stored, given) \
    { \
        Write write = begin_write(draw.settings, location, format, outputs.second, false); \
        int at = owner.address * SAMPLES; \
        FOR_SAMPLES(i, samples) { \
            target##location[at + i] = \
                write_color(write, outputs.color##location, target##location[at + i]); \
        } \
    }

// Empties a sample of the visibility buffer. Gives its tie key if the winner passes the depth test.
uint take_winner(Owner owner, int which) {
    int key = 2 * (pixel_number(owner.pixel, owner.view) * SAMPLES + which);
    uint tie = read_winners(key);
    if (tie == NO_WINNER) return NO_WINNER;
    uint depth = depth_key(read_winners(key + 1));
    winners[key] = NO_WINNER;
    winners[key + 1] = NO_WINNER;

    int address = owner.address * SAMPLES + which;
    if (!passes(tie_compare(tie), depth, depths[address])) return NO_WINNER;
    depths[address] = depth;
    return tie;
}

void shade(Owner owner, uint tie, int samples) {
    ivec2 winner = tie_owner(tie);
    Primitive primitive = load_primitive(winner.x);
    Draw draw = draw_in_view(primitive.draw, owner.view);
    FragmentOutputs outputs =
        shade_fragment(draw, primitive, load_piece(primitive, winner.y), owner.pixel);
    FOR_EACH_COLOR(WRITE)
}

void run() {
    Owner owner = find_owner();
    if (!owner.has_pixel) return;
    uvec4 ties = uvec4(NO_WINNER);
    for (int i = 0; i < SAMPLES; i++) ties[i] = take_winner(owner, i);
    if (ties == uvec4(NO_WINNER)) return;

    do {
        uint tie = min(min(ties.x, ties.y), min(ties.z, ties.w));
        ivec4 is_its = ivec4(equal(ties, uvec4(tie)));
        shade(owner, tie, is_its.x | is_its.y << 1 | is_its.z << 2 | is_its.w << 3);
        ties |= uvec4(-is_its);
    } while (SAMPLES > 1 && ties != uvec4(NO_WINNER));
}
