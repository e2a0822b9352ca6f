#include "prowl/read/live/counters.h"

#include "prowl/read/live/proc.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

// In perf's numbering: all that unwinding needs, and what frame pointers need to find a leaf's caller.
#if defined(__x86_64__)
#define UNWIND_REGISTER_MASK UINT64_C(0xff0fff)
#define LEAF_REGISTER_MASK 0
#elif defined(__aarch64__)
#define UNWIND_REGISTER_MASK UINT64_C(0x1ffffffff)
#define LEAF_REGISTER_MASK (UINT64_C(1) << 30)
#else
#define UNWIND_REGISTER_MASK 0
#define LEAF_REGISTER_MASK 0
#endif

enum {
    STACK_COPY_BYTES = 16 << 10,
    RING_BYTES = 512 << 10, // what every user may lock for each CPU
    COPYING_RING_BYTES = 4 << 20,
    SMALLEST_RING_BYTES = 64 << 10,
    ALL_RINGS_BYTES = 64 << 20,
    MOST_TRIES = 3,
};

bool counters_init(struct counters *counters, unsigned frequency, bool copies_stacks, bool on_exec) {
    uint64_t registers = copies_stacks ? UNWIND_REGISTER_MASK : LEAF_REGISTER_MASK;
    *counters = (struct counters){
        .attribute = {.type = PERF_TYPE_HARDWARE,
                      .size = sizeof counters->attribute,
                      .config = PERF_COUNT_HW_CPU_CYCLES,
                      .sample_freq = frequency,
                      .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU |
                                     PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN |
                                     (registers ? PERF_SAMPLE_REGS_USER : 0) |
                                     (copies_stacks ? PERF_SAMPLE_STACK_USER : 0),
                      .disabled = 1,
                      .inherit = 1,
                      .mmap = 1,
                      .comm = 1,
                      .freq = 1,
                      .enable_on_exec = on_exec,
                      .task = 1,
                      .mmap_data = copies_stacks, // perf's own unwinder reads its tables through those
                      .sample_id_all = 1,
                      .exclude_callchain_user = copies_stacks,
                      .mmap2 = 1,
                      .comm_exec = 1,
                      .build_id = 1,
                      .sample_regs_user = registers,
                      .sample_stack_user = copies_stacks ? STACK_COPY_BYTES : 0}};
    return registers || !copies_stacks;
}

static void unmap_rings(struct counters *counters) {
    VEC_EACH (struct ring, ring, &counters->rings) {
        if (ring->page)
            munmap(ring->page, counters->mapped_bytes);
        ring->page = NULL;
    }
}

void counters_close(struct counters *counters) {
    unmap_rings(counters);
    VEC_EACH (struct ring, ring, &counters->rings) {
        VEC_EACH (const int, descriptor, &ring->descriptors)
            close(*descriptor);
        VEC_FREE(&ring->descriptors);
    }
    VEC_FREE(&counters->rings);
}

// Returns the error, or 0.
static int open_thread(struct counters *counters, uint32_t tid) {
    int error = ENODEV;
    for (size_t cpu = 0; cpu < counters->rings.count; cpu++) {
        int descriptor = (int)syscall(SYS_perf_event_open, &counters->attribute, (pid_t)tid, (int)cpu, -1,
                                      PERF_FLAG_FD_CLOEXEC);
        if (descriptor >= 0) {
            VEC_PUSH(&counters->rings.items[cpu].descriptors, descriptor);
            error = 0;
        } else if (errno != ENODEV) { // else that CPU is offline
            return errno;
        }
    }
    return error;
}

// Returns the error, or 0. `has_grown` is set if a thread began meanwhile, and so may have been missed.
static int open_process(struct counters *counters, uint32_t pid, bool *has_grown) {
    id_vec tids = {0}, later = {0};
    proc_threads(pid, &tids);
    bool has_opened = false;
    int error = 0;
    for (size_t i = 0; i < tids.count && (!error || error == ESRCH); i++) {
        error = open_thread(counters, tids.items[i]);
        has_opened |= !error;
    }
    proc_threads(pid, &later);
    *has_grown |= later.count && !id_vec_contains(&tids, *VEC_LAST(&later));
    VEC_FREE(&tids);
    VEC_FREE(&later);
    if (error && error != ESRCH)
        return error;
    return has_opened ? 0 : ESRCH;
}

static bool open_all(struct counters *counters, const id_vec *pids, size_t required, struct refusal *refusal,
                     bool *has_grown) {
    counters_close(counters);
    VEC_RESIZE(&counters->rings, (size_t)MAX(sysconf(_SC_NPROCESSORS_CONF), 1));
    counters->refused_count = 0;
    *has_grown = false;
    for (size_t i = 0; i < pids->count; i++) {
        int error = open_process(counters, pids->items[i], has_grown);
        bool is_denied = error == EACCES || error == EPERM;
        if (error && (i < required || (!is_denied && error != ESRCH))) {
            *refusal = (struct refusal){.error = error, .pid = pids->items[i]};
            return false;
        }
        counters->refused_count += is_denied;
    }
    return true;
}

// Gives up the next thing that this error may be about. False if nothing is left.
static bool ask_for_less(struct perf_event_attr *attribute, int error) {
    if (error == ESRCH || error == EMFILE)
        return false;
    if ((error == EACCES || error == EPERM) && !attribute->exclude_kernel) {
        attribute->exclude_kernel = attribute->exclude_hv = attribute->exclude_callchain_kernel = 1;
    } else if (error == EINVAL && attribute->build_id) { // before Linux 5.12
        attribute->build_id = 0;
    } else if (attribute->type == PERF_TYPE_HARDWARE) {
        attribute->type = PERF_TYPE_SOFTWARE;
        attribute->config = PERF_COUNT_SW_CPU_CLOCK;
        attribute->build_id = 1;
    } else {
        return false;
    }
    return true;
}

// Returns the error, or 0.
static int map_rings(struct counters *counters, size_t bytes) {
    counters->mapped_bytes = bytes + (size_t)sysconf(_SC_PAGESIZE);
    VEC_EACH (struct ring, ring, &counters->rings) {
        if (!ring->descriptors.count)
            continue;
        void *page = mmap(NULL, counters->mapped_bytes, PROT_READ | PROT_WRITE, MAP_SHARED,
                          ring->descriptors.items[0], 0);
        if (page == MAP_FAILED) { // NOLINT(performance-no-int-to-ptr)
            int error = errno;
            unmap_rings(counters);
            return error;
        }
        ring->page = page;
    }
    return 0;
}

static bool share_rings(struct counters *counters, uint32_t pid, struct refusal *refusal) {
    size_t bytes = counters->attribute.sample_stack_user ? COPYING_RING_BYTES : RING_BYTES;
    while (bytes > RING_BYTES && bytes * counters->rings.count > ALL_RINGS_BYTES)
        bytes /= 2;
    int error;
    while ((error = map_rings(counters, bytes)) && bytes > SMALLEST_RING_BYTES)
        bytes /= 2;
    VEC_EACH (const struct ring, ring, &counters->rings)
        for (size_t i = 1; i < ring->descriptors.count && !error; i++)
            if (ioctl(ring->descriptors.items[i], PERF_EVENT_IOC_SET_OUTPUT, ring->descriptors.items[0]) != 0)
                error = errno;
    *refusal = (struct refusal){.error = error, .is_of_buffer = true, .pid = pid};
    return !error;
}

bool counters_open(struct counters *counters, const id_vec *pids, size_t required, struct refusal *refusal) {
    // A thread that began meanwhile may have inherited counters or not, and nothing tells; so start again.
    bool has_grown = true;
    for (int tries = 0; has_grown && tries < MOST_TRIES; tries++)
        while (!open_all(counters, pids, required, refusal, &has_grown))
            if (!ask_for_less(&counters->attribute, refusal->error))
                return false;
    return share_rings(counters, pids->items[0], refusal);
}

void counters_switch(const struct counters *counters, bool on) {
    VEC_EACH (const struct ring, ring, &counters->rings)
        VEC_EACH (const int, descriptor, &ring->descriptors)
            ioctl(*descriptor, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

// False if none has moved.
static bool read_heads(struct counters *counters) {
    bool moved = false;
    VEC_EACH (struct ring, ring, &counters->rings) {
        uint64_t head = ring->page ? __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE) : 0;
        moved |= head != ring->head;
        ring->head = head;
    }
    return moved;
}

bool counters_drain(struct counters *counters, byte_vec *out) {
    if (!read_heads(counters))
        return false;
    // Heads of one moment keep a sample from coming a round before the mapping that another CPU saw.
    for (int tries = 0; tries < MOST_TRIES && read_heads(counters); tries++)
        continue;
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE), size = counters->mapped_bytes - page_bytes;
    VEC_EACH (struct ring, ring, &counters->rings) {
        if (!ring->page)
            continue;
        const char *data = (const char *)ring->page + page_bytes;
        size_t start = (size_t)(ring->page->data_tail % size),
               count = (size_t)(ring->head - ring->page->data_tail);
        size_t first = MIN(count, size - start);
        VEC_APPEND(out, data + start, first);
        VEC_APPEND(out, data, count - first);
        __atomic_store_n(&ring->page->data_tail, ring->head, __ATOMIC_RELEASE);
    }
    return true;
}
