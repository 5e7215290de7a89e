// The visibility buffer: for each sample a tie word and then a depth word, of which the least pair
// wins. Between batches, every bit is set.

const uint NO_WINNER = 0xFFFFFFFFu;
const uint MIDDLE = 0x80000000u;

uint depth_key(uint depth) { return batch.greater_wins == 1 ? 0x7FFFFFFFu - depth : depth; }

// At equal depths, the last fragment that passes on equality wins, or else the first of all.
uint tie_key(int number, int piece, int compare) {
    uint order = uint(number * 8 + piece + 1);
    return (compare & COMPARE_EQUAL) != 0 ? MIDDLE - order : MIDDLE + order;
}

// The primitive's number and the piece's index.
ivec2 tie_owner(uint tie) {
    int order = abs(int(tie - MIDDLE)) - 1;
    return ivec2(order >> 3, order & 7);
}

// The depth function that made the key.
int tie_compare(uint tie) {
    return (batch.greater_wins == 1 ? COMPARE_GREATER : COMPARE_LESS)
        | (tie < MIDDLE ? COMPARE_EQUAL : 0);
}
