// Each thread offers a pair of words to one of a few places, which all start with every bit set.

#include "wide_atomics.glsl"

void run() {
    int row = thread_index();
    if (row < ROWS) lower_pair(row % PLACES, operands[2 * row], operands[2 * row + 1]);
}
