#include "prowl/read/input.h"

#include "prowl/base/clock.h"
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
#define PATIENCE_NANOSECONDS 50000000
#define NO_DEADLINE INT64_MAX
#define PIPE_BYTES (1 << 20)
#define SMALL_WRITE_BYTES 8192
#define GATHER_NANOSECONDS 500000

struct input {
    const char *name;
    struct diagnostics *diagnostics;
    struct progress *progress;
    int descriptor; // -1 for memory and members
    struct span memory;
    struct input *outer; // of a member
    member_read_function *read_member;
    void *member;
    bool (*is_enough)(struct span head); // of a pipe that is being shown
    off_t start;                         // in a regular file; else -1
    bool is_wide_pipe;
    bool stored_ended, ended, broken;
    uint64_t stored_count, unpacked_count;
    struct unpacker *unpacker;
    char *stored_block, *unpacked_block;
    struct span head, unread_head;
};

static bool is_cancelled(const struct input *input) {
    return input->progress && input->progress->cancelled;
}

// A pipe may stay silent for long, and the load may be cancelled meanwhile.
static bool has_bytes_soon(const struct input *input) {
    struct pollfd waited = {.fd = input->descriptor, .events = POLLIN};
    return input->descriptor < 0 || input->start >= 0 || poll(&waited, 1, CANCEL_POLL_MS) > 0;
}

static size_t read_descriptor(struct input *input, char *buffer, size_t size) {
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

// What an archive's members unpack to is set against the archive's own size.
static void count_unpacked(struct input *input, size_t count) {
    struct input *whole = input->outer ? input->outer : input;
    whole->unpacked_count += count;
    if (input->broken ||
        whole->unpacked_count <= LIMIT_UNPACKED_ALLOWANCE + whole->stored_count * LIMIT_UNPACKED_RATIO)
        return;
    input->broken = true;
    diagnostics_add(input->diagnostics, SEVERITY_ERROR, input->name, 0,
                    "unpacks to over %d times its size, which is the limit; unpack it first if it is real",
                    LIMIT_UNPACKED_RATIO);
}

static size_t read_member(struct input *input, char *buffer, size_t size) {
    ptrdiff_t count = input->read_member(input->member, buffer, MIN(size, UNPACK_STEP_BYTES));
    input->broken |= count < 0;
    count_unpacked(input, (size_t)MAX(count, 0));
    return (size_t)MAX(count, 0);
}

static size_t read_once(struct input *input, char *buffer, size_t size) {
    if (input->outer)
        return read_member(input, buffer, size);
    return (input->descriptor < 0 ? read_memory : read_descriptor)(input, buffer, size);
}

static size_t read_stored(struct input *input, char *buffer, size_t size, int64_t deadline) {
    size_t filled = 0;
    while (filled < size && !input->stored_ended &&
           (deadline == NO_DEADLINE || clock_nanoseconds() < deadline)) {
        input->broken |= is_cancelled(input);
        if (!input->broken && !has_bytes_soon(input))
            continue;
        size_t count = input->broken ? 0 : read_once(input, buffer + filled, size - filled);
        input->stored_ended = count == 0;
        filled += count;
        if (input->progress)
            input->progress->done += count;
    }
    input->stored_count += filled;
    return filled;
}

static int64_t soon(const struct input *input) {
    return input->is_enough ? clock_nanoseconds() + PATIENCE_NANOSECONDS : NO_DEADLINE;
}

static struct span next_stored_block(void *context) {
    struct input *input = context;
    return (struct span){input->stored_block,
                         read_stored(input, input->stored_block, BLOCK_BYTES, NO_DEADLINE)};
}

static size_t read_unpacked(struct input *input, char *buffer, size_t size) {
    size_t filled = 0, count = 1;
    while (filled < size && count && !input->broken) {
        count = unpacker_read(input->unpacker, buffer + filled, MIN(size - filled, UNPACK_STEP_BYTES));
        filled += count;
    }
    count_unpacked(input, filled);
    if (!input->broken && unpacker_failure(input->unpacker)) {
        input->broken = true;
        diagnostics_add(input->diagnostics, SEVERITY_WARNING, input->name, 0,
                        "the compressed data is cut or damaged (%s); costs may be missing or wrong",
                        unpacker_failure(input->unpacker));
    }
    return filled;
}

// False if the head was enough before it was full.
static bool fill_head(struct input *input) {
    struct span *head = &input->head;
    for (*head = (struct span){input->stored_block, 0};;) {
        size_t count =
            read_stored(input, input->stored_block + head->length, BLOCK_BYTES - head->length, soon(input));
        head->length += count;
        if (input->stored_ended || head->length == BLOCK_BYTES)
            return true;
        struct span content = *head;
        span_skip(&content, BYTE_ORDER_MARK);
        if (head->length && input->is_enough && input->is_enough(content))
            return false;
    }
}

static struct input *read_head(struct input settings) {
    struct input *input = NEW(struct input);
    *input = settings;
    input->stored_block = alloc_resize(NULL, BLOCK_BYTES, 1);
    if (fill_head(input))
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

struct input *input_from_pipe(int descriptor, const char *name, struct diagnostics *diagnostics,
                              struct progress *progress, bool (*is_enough)(struct span head)) {
    struct stat status;
    bool regular = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    return read_head(
        (struct input){.name = name,
                       .diagnostics = diagnostics,
                       .progress = progress,
                       .descriptor = descriptor,
                       .is_enough = regular ? NULL : is_enough,
                       .is_wide_pipe = !regular && fcntl(descriptor, F_SETPIPE_SZ, PIPE_BYTES) > 0,
                       .start = regular ? lseek(descriptor, 0, SEEK_CUR) : -1});
}

struct input *input_from_descriptor(int descriptor, const char *name, struct diagnostics *diagnostics,
                                    struct progress *progress) {
    return input_from_pipe(descriptor, name, diagnostics, progress, NULL);
}

struct input *input_from_member(struct input *outer, const char *name, struct diagnostics *diagnostics,
                                member_read_function *read, void *context) {
    return read_head((struct input){.name = name,
                                    .diagnostics = diagnostics,
                                    .descriptor = -1,
                                    .outer = outer,
                                    .read_member = read,
                                    .member = context,
                                    .start = -1});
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

static size_t read_until(struct input *input, char *buffer, size_t size, int64_t deadline) {
    size_t count = MIN(size, input->unread_head.length);
    if (count)
        memcpy(buffer, input->unread_head.data, count);
    input->unread_head = span_from(input->unread_head, count);
    if (count < size)
        count += input->unpacker ? read_unpacked(input, buffer + count, size - count)
                                 : read_stored(input, buffer + count, size - count, deadline);
    input->ended |= count < size && (input->unpacker || input->stored_ended);
    return count;
}

size_t input_read(struct input *input, char *buffer, size_t size) {
    return read_until(input, buffer, size, NO_DEADLINE);
}

size_t input_read_some(struct input *input, char *buffer, size_t size) {
    return read_until(input, buffer, size, soon(input));
}

bool input_ended(const struct input *input) {
    return input->ended;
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

const char *input_packer(const struct input *input) {
    return input->unpacker ? unpacker_program(input->unpacker) : NULL;
}

bool input_is_named_file(const struct input *input) {
    return input->start >= 0 && access(input->name, R_OK) == 0;
}

int input_file(const struct input *input, uint64_t *start) {
    if (input->unpacker || input->start < 0)
        return -1;
    *start = (uint64_t)(input->start + (input->head.data - input->stored_block));
    return input->descriptor;
}
