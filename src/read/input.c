#include "prowl/read/input.h"

#include "prowl/base/limits.h"
#include "prowl/read/unpack.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define BLOCK_BYTES (INPUT_HEAD_BYTES + sizeof BYTE_ORDER_MARK - 1)
// libarchive drops what it has unpacked in a call that fails, so calls are kept small.
#define UNPACK_STEP_BYTES ((size_t)64 << 10)
#define CANCEL_POLL_MS 20
#define PIPE_BYTES (1 << 20)
#define SMALL_WRITE_BYTES 8192
#define GATHER_NANOSECONDS 500000

struct input {
    const char *name;
    struct diagnostics *diagnostics;
    struct progress *progress;
    int descriptor; // -1 for memory
    struct span memory;
    off_t start; // in a regular file; else -1
    bool is_wide_pipe;
    bool stored_ended, broken;
    uint64_t stored_count, unpacked_count;
    struct unpacker *unpacker;
    char *stored_block, *unpacked_block;
    struct span head, unread_head;
};

// A pipe may stay silent for long. False if the load is cancelled meanwhile.
static bool wait_for_bytes(struct input *input) {
    struct pollfd waited = {.fd = input->descriptor, .events = POLLIN};
    while (input->progress && input->start < 0 && !input->broken && poll(&waited, 1, CANCEL_POLL_MS) == 0)
        input->broken = input->progress->cancelled;
    return !input->broken;
}

static size_t read_descriptor(struct input *input, char *buffer, size_t size) {
    if (!wait_for_bytes(input))
        return 0;
    ssize_t count;
    while ((count = read(input->descriptor, buffer, size)) < 0 && errno == EINTR)
        continue;
    if (count < 0) {
        input->broken = true;
        diagnostics_add(input->diagnostics, SEVERITY_WARNING, input->name, 0, "can't be read to its end: %s",
                        strerror(errno));
    }
    // perf writes a page at a time, and waking this thread for each would slow it down.
    if (input->is_wide_pipe && count > 0 && count <= SMALL_WRITE_BYTES && (size_t)count < size)
        nanosleep(&(struct timespec){.tv_nsec = GATHER_NANOSECONDS}, NULL);
    return (size_t)MAX(count, 0);
}

static size_t read_memory(struct input *input, char *buffer, size_t size) {
    size_t count = MIN(size, input->memory.length);
    if (count) {
        memcpy(buffer, input->memory.data, count);
        input->memory = span_from(input->memory, count);
    }
    return count;
}

static size_t read_stored(struct input *input, char *buffer, size_t size) {
    size_t filled = 0;
    while (filled < size && !input->stored_ended) {
        input->broken |= input->progress && input->progress->cancelled;
        size_t count = 0;
        if (!input->broken)
            count = (input->descriptor < 0 ? read_memory : read_descriptor)(input, buffer + filled,
                                                                            size - filled);
        input->stored_ended = count == 0;
        filled += count;
        if (input->progress)
            input->progress->done += count;
    }
    input->stored_count += filled;
    return filled;
}

static struct span next_stored_block(void *context) {
    struct input *input = context;
    return (struct span){input->stored_block, read_stored(input, input->stored_block, BLOCK_BYTES)};
}

static size_t read_unpacked(struct input *input, char *buffer, size_t size) {
    size_t filled = 0, count = 1;
    while (filled < size && count && !input->broken) {
        count = unpacker_read(input->unpacker, buffer + filled, MIN(size - filled, UNPACK_STEP_BYTES));
        filled += count;
    }
    input->unpacked_count += filled;
    if (input->broken)
        return filled;
    if (unpacker_failure(input->unpacker)) {
        input->broken = true;
        diagnostics_add(input->diagnostics, SEVERITY_WARNING, input->name, 0,
                        "the compressed data is cut or damaged (%s); costs may be missing or wrong",
                        unpacker_failure(input->unpacker));
    } else if (input->unpacked_count >
               LIMIT_UNPACKED_ALLOWANCE + input->stored_count * LIMIT_UNPACKED_RATIO) {
        input->broken = true;
        diagnostics_add(
            input->diagnostics, SEVERITY_ERROR, input->name, 0,
            "unpacks to over %d times its size, which is the limit; unpack it first if it is real",
            LIMIT_UNPACKED_RATIO);
    }
    return filled;
}

static struct input *read_head(struct input settings) {
    struct input *input = NEW(struct input);
    *input = settings;
    input->stored_block = alloc_resize(NULL, BLOCK_BYTES, 1);
    input->head = next_stored_block(input);
    input->unpacker = unpacker_new(input->head, next_stored_block, input);
    if (input->unpacker) {
        input->unpacked_block = alloc_resize(NULL, BLOCK_BYTES, 1);
        input->head =
            (struct span){input->unpacked_block, read_unpacked(input, input->unpacked_block, BLOCK_BYTES)};
    }
    span_skip(&input->head, BYTE_ORDER_MARK);
    input->unread_head = input->head;
    return input;
}

static bool widen_pipe(int descriptor) {
#ifdef F_SETPIPE_SZ
    return fcntl(descriptor, F_SETPIPE_SZ, PIPE_BYTES) > 0;
#else
    (void)descriptor;
    return false;
#endif
}

struct input *input_from_descriptor(int descriptor, const char *name, struct diagnostics *diagnostics,
                                    struct progress *progress) {
    struct stat status;
    bool regular = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    return read_head((struct input){.name = name,
                                    .diagnostics = diagnostics,
                                    .progress = progress,
                                    .descriptor = descriptor,
                                    .is_wide_pipe = !regular && widen_pipe(descriptor),
                                    .start = regular ? lseek(descriptor, 0, SEEK_CUR) : -1});
}

struct input *input_from_memory(struct span bytes, const char *name, struct diagnostics *diagnostics) {
    return read_head((struct input){
        .name = name, .diagnostics = diagnostics, .descriptor = -1, .memory = bytes, .start = -1});
}

void input_close(struct input *input) {
    unpacker_free(input->unpacker);
    if (input->descriptor >= 0)
        close(input->descriptor);
    free(input->stored_block);
    free(input->unpacked_block);
    free(input);
}

void input_report_to(struct input *input, struct diagnostics *diagnostics) {
    input->diagnostics = diagnostics;
}

struct span input_head(const struct input *input) {
    return input->head;
}

size_t input_read(struct input *input, char *buffer, size_t size) {
    size_t count = MIN(size, input->unread_head.length);
    if (count)
        memcpy(buffer, input->unread_head.data, count);
    input->unread_head = span_from(input->unread_head, count);
    if (count < size)
        count += (input->unpacker ? read_unpacked : read_stored)(input, buffer + count, size - count);
    return count;
}

void input_read_up_to(struct input *input, byte_vec *bytes, size_t most) {
    bytes->count = 0;
    for (size_t count = 1; count && bytes->count < most; bytes->count += count) {
        size_t step = MIN(most - bytes->count, BLOCK_BYTES);
        VEC_RESERVE(bytes, bytes->count + step);
        count = input_read(input, bytes->items + bytes->count, step);
    }
}

bool input_broken(const struct input *input) {
    return input->broken;
}

int input_file(const struct input *input, uint64_t *start) {
    if (input->unpacker || input->start < 0)
        return -1;
    *start = (uint64_t)(input->start + (input->head.data - input->stored_block));
    return input->descriptor;
}
