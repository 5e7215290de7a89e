// The lists through which one kernel sizes the next, so that the host reads nothing back. Each has
// room for the worst case, and their lengths are in the header of `work`.

// Grows the indirect dispatch whose arguments start at work[at].
void require_groups(int at, int groups) {
    atomicMax(work[at], uint(min(groups, GROUPS_PER_ROW)));
    atomicMax(work[at + 1], uint(min((groups - 1) / GROUPS_PER_ROW + 1, MAX_ROWS)));
}

void queue_for_clipping(int primitive) {
    int place = int(atomicAdd(work[CLIP_COUNT], 1u));
    work[batch.clip_queue + place] = uint(primitive);
    if (place % LINEAR_GROUP == 0) require_groups(CLIP_DISPATCH, place / LINEAR_GROUP + 1);
}

// A primitive of size class c is walked by 8^c threads, which take a bounded number of cells each,
// except in the last class. A thread that walks alone keeps its neighbours waiting, so it gets few.
int lanes_log2(int size_class) { return 3 * size_class; }

int size_class_of(int cells) {
    int size_class = (findMSB((cells - 1) >> CELLS_PER_LANE_LOG2) + 3) / 3;
    return cells <= 16 ? 0 : clamp(size_class, 1, SIZE_CLASSES - 1);
}

// The groups that walk this many primitives of one class.
int groups_for(int size_class, int primitives) {
    int shift = lanes_log2(size_class) - LINEAR_GROUP_LOG2;
    return shift >= 0 ? primitives << shift : (primitives + (1 << -shift) - 1) >> -shift;
}

int walk_queue(int size_class) { return batch.walk_queues + size_class * batch.primitives; }

void queue_for_walking(int primitive, int cells) {
    int size_class = size_class_of(cells);
    int place = int(atomicAdd(work[WALK_COUNTS + size_class], 1u));
    work[walk_queue(size_class) + place] = uint(primitive);
    int added = groups_for(size_class, place + 1) - groups_for(size_class, place);
    if (added > 0) {
        require_groups(WALK_DISPATCH, int(atomicAdd(work[WALK_GROUPS], uint(added))) + added);
    }
}
