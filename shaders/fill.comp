// A scissored or masked clear: one thread for each word of the rectangle, in each layer.

uniform uvec3 extent;  // the words in a row, the rows in a layer, and the words in all
uniform uvec3 placing;  // the first word, the pitch of rows in words, and that of layers in rows
uniform uvec4 value;  // the four words that repeat along a row
uniform uvec4 mask;

void run() {
    uint i = uint(thread_index());
    if (i >= extent.z) return;
    uint column = i % extent.x;
    uint row = i / extent.x;
    uint address = placing.x + (row / extent.y * placing.z + row % extent.y) * placing.y + column;
    uint bits = mask[column & 3u];
    uint kept = bits == 0xFFFFFFFFu ? 0u : filled[address] & ~bits;
    filled[address] = kept | (value[column & 3u] & bits);
}
