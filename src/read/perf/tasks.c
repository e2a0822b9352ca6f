#include "prowl/read/perf/tasks.h"

struct address_space *perf_tasks_space(struct perf_tasks *tasks, int32_t pid) {
    uint32_t id = id_map_intern(&tasks->pids, (uint32_t)pid);
    if (id == tasks->spaces.count)
        VEC_PUSH(&tasks->spaces, (struct address_space){0});
    return &tasks->spaces.items[id];
}

struct perf_thread *perf_tasks_thread(struct perf_tasks *tasks, int32_t tid) {
    uint32_t id = id_map_intern(&tasks->tids, (uint32_t)tid);
    if (id == tasks->threads.count) {
        struct profile *profile = tasks->objects->setup->reader->profile;
        VEC_PUSH(&tasks->threads,
                 (struct perf_thread){.name = tid ? 0 : profile_intern(profile, SPAN("swapper"))});
    }
    return &tasks->threads.items[id];
}

static struct span take_file_identity(struct perf_record *record) {
    enum { IDENTITY_BYTES = 24, ID_OFFSET = 4, PROTECTION_BYTES = 8 };
    struct span identity = cursor_bytes(&record->body, IDENTITY_BYTES);
    cursor_bytes(&record->body, PROTECTION_BYTES);
    if (!identity.length || !(record->misc & MISC_MAP_HAS_BUILD_ID))
        return SPAN("");
    return (struct span){identity.data + ID_OFFSET, MIN((unsigned char)identity.data[0], BUILD_ID_BYTES)};
}

static void add_mapping(struct perf_tasks *tasks, struct perf_record *record) {
    struct cursor *body = &record->body;
    unsigned mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
    struct recorded_mapping recorded = {.pid = (int32_t)cursor_u32(body),
                                        .in_kernel = mode == PERF_RECORD_MISC_KERNEL};
    cursor_u32(body); // the thread
    recorded.start = cursor_u64(body);
    recorded.length = cursor_u64(body);
    recorded.offset = cursor_u64(body);
    recorded.build_id = record->type == PERF_RECORD_MMAP2 ? take_file_identity(record) : SPAN("");
    recorded.path = cursor_string(body);
    // Java's frames lie in files that are only read.
    bool is_data = record->misc & PERF_RECORD_MISC_MMAP_DATA && !tasks->objects->setup->is_simpleperf;
    if (body->failed || is_data || mode > PERF_RECORD_MISC_USER)
        return;
    address_space_add(recorded.in_kernel ? &tasks->kernel : perf_tasks_space(tasks, recorded.pid),
                      perf_objects_map(tasks->objects, recorded));
}

static void add_name(struct perf_tasks *tasks, struct perf_record *record) {
    int32_t pid = (int32_t)cursor_u32(&record->body), tid = (int32_t)cursor_u32(&record->body);
    if (record->body.failed)
        return;
    perf_tasks_thread(tasks, tid)->name =
        profile_intern(tasks->objects->setup->reader->profile, cursor_string(&record->body));
    if (!(record->misc & PERF_RECORD_MISC_COMM_EXEC))
        return;
    struct address_space *space = perf_tasks_space(tasks, pid);
    VEC_FREE(&space->mappings);
}

static void add_fork(struct perf_tasks *tasks, struct perf_record *record) {
    struct cursor *body = &record->body;
    int32_t pid = (int32_t)cursor_u32(body), parent_pid = (int32_t)cursor_u32(body);
    int32_t tid = (int32_t)cursor_u32(body), parent_tid = (int32_t)cursor_u32(body);
    // The recorder makes up forks for what is already running, and then gives its names and maps.
    if (body->failed || record->misc & PERF_RECORD_MISC_FORK_EXEC)
        return;
    string_id name = perf_tasks_thread(tasks, parent_tid)->name;
    perf_tasks_thread(tasks, tid)->name = name;
    if (pid == parent_pid)
        return;
    perf_objects_add_parent(tasks->objects, pid, parent_pid);
    struct address_space parent = *perf_tasks_space(tasks, parent_pid), *child = perf_tasks_space(tasks, pid);
    child->mappings.count = 0;
    VEC_APPEND(&child->mappings, parent.mappings.items, parent.mappings.count);
}

static void add_kernel_function(struct perf_tasks *tasks, struct cursor *body) {
    uint64_t start = cursor_u64(body), length = cursor_u32(body);
    cursor_u16(body); // its kind
    if (!(cursor_u16(body) & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER) && !body->failed)
        address_space_add(&tasks->kernel,
                          perf_objects_map_function(tasks->objects, start, length, cursor_string(body)));
}

bool perf_tasks_add_record(struct perf_tasks *tasks, struct perf_record record) {
    if (record.type == PERF_RECORD_MMAP || record.type == PERF_RECORD_MMAP2)
        add_mapping(tasks, &record);
    else if (record.type == PERF_RECORD_COMM)
        add_name(tasks, &record);
    else if (record.type == PERF_RECORD_FORK)
        add_fork(tasks, &record);
    else if (record.type == PERF_RECORD_KSYMBOL)
        add_kernel_function(tasks, &record.body);
    return !record.body.failed;
}

void perf_tasks_free(struct perf_tasks *tasks) {
    VEC_EACH (struct address_space, space, &tasks->spaces)
        VEC_FREE(&space->mappings);
    VEC_EACH (struct perf_thread, thread, &tasks->threads)
        VEC_FREE(&thread->waiting);
    VEC_FREE(&tasks->kernel.mappings);
    id_map_free(&tasks->pids);
    id_map_free(&tasks->tids);
    VEC_FREE(&tasks->spaces);
    VEC_FREE(&tasks->threads);
}
