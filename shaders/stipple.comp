// One group carries the stipple counter along each strip and loop: a prefix sum that starts again
// with each. A thread sums its share of the batch, and then goes over it with the sum before it.

#include "projection.glsl"
#include "primitive.glsl"
#include "stipple.glsl"

// A step is below 2^12 and an ordered batch has at most 2^19 primitives, so no sum overflows.
shared uint share_steps[GROUP_SIZE];
shared bool share_restarts[GROUP_SIZE];

void run() {
    int thread = local_index();
    int share = (batch.primitives + GROUP_SIZE - 1) / GROUP_SIZE;
    int first = thread * share;
    int end = min(first + share, batch.primitives);

    uint counter = 0u;
    bool restarts = false;
    for (int number = first; number < end; number++) {
        uint word = work[batch.stipple + number];
        restarts = restarts || (word & STIPPLE_CONTINUES) == 0u;
        counter = ((word & STIPPLE_CONTINUES) == 0u ? 0u : counter) + (word & STIPPLE_STEPS);
    }
    share_steps[thread] = counter;
    share_restarts[thread] = restarts;
    memoryBarrierShared();
    barrier();

    counter = uint(batch.stipple_start);
    for (int i = 0; i < thread; i++) counter = (share_restarts[i] ? 0u : counter) + share_steps[i];

    for (int number = first; number < end; number++) {
        uint word = work[batch.stipple + number];
        counter = (word & STIPPLE_CONTINUES) == 0u ? 0u : counter % stipple_period(word);
        if ((word & STIPPLE_IS_DRAWN) != 0u) {
            for (int i = 0; i < 4; i++) {
                vec4 attributes = load_position(polygon_slot(number) + i);
                attributes.z = fadd(attributes.z, to_float(counter));
                store_position(polygon_slot(number) + i, attributes);
            }
        }
        counter += word & STIPPLE_STEPS;
        if (number + 1 == batch.primitives) work[STIPPLE_END] = counter % stipple_period(word);
    }
}
