// One thread for each word in a rectangle of an image or a buffer.

layout(location = 0) uniform ivec4 area;  // first word, words per row, words in all, row pitch
layout(location = 1) uniform uvec4 value;  // the four words that repeat along a row
layout(location = 2) uniform uvec4 mask;

void run() {
    uint i = uint(thread_index());
    if (i >= uint(area.z)) return;
    uint column = i % uint(area.y);
    int address = area.x + int(i / uint(area.y)) * area.w + int(column);
    uint bits = mask[column & 3u];
    uint kept = bits == 0xFFFFFFFFu ? 0u : filled[address] & ~bits;
    filled[address] = kept | value[column & 3u] & bits;
}
