// What every kernel starts with: its size, its place in the dispatch, and `main`, which calls the
// kernel's `run`.

layout(local_size_x = GROUP_SIZE) in;

int group_count() { return int(gl_NumWorkGroups.x * gl_NumWorkGroups.y); }

// No result may depend on the order of invocations. REVERSED lets a test show that.
int group_index() {
    int group = int(gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x);
    return REVERSED == 1 ? group_count() - 1 - group : group;
}

int local_index() {
    int local = int(gl_LocalInvocationIndex);
    return REVERSED == 1 ? GROUP_SIZE - 1 - local : local;
}

int thread_index() { return group_index() * GROUP_SIZE + local_index(); }

void run();

void main() {
    run();
#if CANARY
    // Once llvmpipe has made 65,535 loop trips, each loop runs only once. So does this one.
    // It has to be a `for`: Mesa peels the first trip off a `do`.
    int trips = 0;
    for (int i = 0; i < batch.zero + 2; i++) trips++;
    if (trips != 2) work[TRIPPED] = 1u;
#endif
}
