// What each primitive of a batch with line stipple leaves for stipple.comp, in one word.

const uint STIPPLE_STEPS = 0x1FFFu;  // modulo the period, which is at most 4096
const int STIPPLE_PERIOD_SHIFT = 13;
const uint STIPPLE_CONTINUES = 1u << 26;  // from the segment before
const uint STIPPLE_IS_DRAWN = 1u << 27;

uint stipple_period(uint word) { return max(word >> STIPPLE_PERIOD_SHIFT & STIPPLE_STEPS, 1u); }
