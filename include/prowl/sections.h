// Times named sections of a C or C++ program, and writes them as a trace that prowl opens. This header is
// all there is: include it in any number of files, and link nothing. It needs GCC or Clang and a POSIX
// clock. Define PROWL_NO_SECTIONS to compile it out. The details are in prowl-sections(3).
//
//     int prowl_sections_start(size_t bytes)        Records from now on. The first call takes the memory.
//     void prowl_sections_stop(void)                Pauses. Sections already begun still get their ends.
//     int prowl_sections_write(const char *path)    Writes all that was recorded so far.
//     void prowl_sections_name_thread(const char *name)
//
//     PROWL_SECTION(name);                          A section from here to the end of the block.
//     void prowl_section_begin(const char *name)    The name is not copied.
//     void prowl_section_end(void)                  Ends this thread's innermost section.
//
// A section keeps the file and line where it begins.
// Any thread may call any of them. Those that can fail return 0, or -1 with `errno` set.
// Names that end in an underscore are private.
#ifndef PROWL_SECTIONS_H
#define PROWL_SECTIONS_H

#ifdef PROWL_NO_SECTIONS

// Keeps an argument in use without evaluating it.
#define PROWL_SECTIONS_IGNORE_(argument) (0 ? (void)(argument) : (void)0)
#define PROWL_SECTIONS_SUCCEED_(argument)                                                                    \
    __extension__({                                                                                          \
        PROWL_SECTIONS_IGNORE_(argument);                                                                    \
        0;                                                                                                   \
    })

#define prowl_sections_start(bytes) PROWL_SECTIONS_SUCCEED_(bytes)
#define prowl_sections_stop() ((void)0)
#define prowl_sections_write(path) PROWL_SECTIONS_SUCCEED_(path)
#define prowl_sections_name_thread(name) PROWL_SECTIONS_IGNORE_(name)
#define prowl_section_begin(name) PROWL_SECTIONS_IGNORE_(name)
#define prowl_section_end() ((void)0)
#define PROWL_SECTION(name) PROWL_SECTIONS_IGNORE_(name)

#else

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef CLOCK_MONOTONIC
#define PROWL_SECTIONS_CLOCK_ CLOCK_MONOTONIC
#elif defined __linux__ && defined __LP64__ && __STDC_VERSION__ >= 201112L
// -std=c11 hides what POSIX adds to <time.h>.
int clock_gettime(int clock, struct timespec *time);
#define PROWL_SECTIONS_CLOCK_ 1
#else
#error "prowl/sections.h needs clock_gettime: compile with -D_POSIX_C_SOURCE=200809L"
#endif

// A record is taken when its section begins, so a full buffer loses inner sections, never outer ones.
// Storing `name` publishes it to a thread that is writing the file.
struct prowl_sections_record_ {
    const char *name;
    uint64_t start, end; // `end` is 0 while it is open
    uint32_t depth;
    uint32_t parent_distance; // in 8-byte words back to the record around this one; 0 if there is none
};

enum { PROWL_SECTIONS_PER_CHUNK_ = 62, PROWL_SECTIONS_NAME_BYTES_ = 48 };

// 2 KiB that one thread fills. Chunks belong to the buffer, so they outlive their threads.
struct prowl_sections_chunk_ {
    uint64_t thread; // storing it publishes the chunk
    uint64_t dropped;
    char thread_name[PROWL_SECTIONS_NAME_BYTES_];
    struct prowl_sections_record_ records[PROWL_SECTIONS_PER_CHUNK_];
};

struct prowl_sections_buffer_ {
    struct prowl_sections_chunk_ *chunks;
    size_t capacity, claimed;
    uint64_t threads;
    uint64_t dropped;    // by threads that never got a chunk
    uint64_t clock_ns;   // one reading of the clock
    uint64_t section_ns; // what a section adds to the one around it
    uint64_t inside_ns;  // how much of that falls between its own start and end
};

struct prowl_sections_thread_ {
    struct prowl_sections_record_ *next, *limit, *open;
    struct prowl_sections_chunk_ *chunk;
    uint32_t depth; // counts sections that were not recorded too
    char new_name[PROWL_SECTIONS_NAME_BYTES_];
};

// Weak, so that the linker makes one of each for the whole program. The number is that of the layout:
// raise it when a structure changes, since code built with different headers can meet in one process.
// The buffer is never freed, so no thread is left with a stale pointer.
#define PROWL_SECTIONS_SHARED_ __attribute__((weak, visibility("default")))
// NOLINTBEGIN(misc-definitions-in-headers)
PROWL_SECTIONS_SHARED_ struct prowl_sections_buffer_ *prowl_sections_buffer1_;
PROWL_SECTIONS_SHARED_ int prowl_sections_recording1_;
PROWL_SECTIONS_SHARED_ __thread struct prowl_sections_thread_ prowl_sections_thread1_;
// "FILE:LINE" for each record, or NULL. It lies beside the buffer so that code built with a header from
// before it existed can still share the recording.
PROWL_SECTIONS_SHARED_ const char **prowl_sections_places1_;
// NOLINTEND(misc-definitions-in-headers)

// Recording

static inline uint64_t prowl_sections_now_(void) {
    struct timespec now;
    clock_gettime(PROWL_SECTIONS_CLOCK_, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

// Gives the thread a new chunk, or counts a dropped section and returns 0.
__attribute__((cold)) static inline int prowl_sections_claim_(struct prowl_sections_thread_ *thread) {
    struct prowl_sections_buffer_ *buffer = __atomic_load_n(&prowl_sections_buffer1_, __ATOMIC_ACQUIRE);
    size_t index = __atomic_load_n(&buffer->claimed, __ATOMIC_RELAXED);
    if (index < buffer->capacity)
        index = __atomic_fetch_add(&buffer->claimed, 1, __ATOMIC_RELAXED);
    if (index >= buffer->capacity) {
        __atomic_fetch_add(thread->chunk ? &thread->chunk->dropped : &buffer->dropped, 1, __ATOMIC_RELAXED);
        return 0;
    }
    uint64_t number =
        thread->chunk ? thread->chunk->thread : __atomic_add_fetch(&buffer->threads, 1, __ATOMIC_RELAXED);
    thread->chunk = &buffer->chunks[index];
    memcpy(thread->chunk->thread_name, thread->new_name, sizeof thread->new_name);
    thread->new_name[0] = '\0';
    __atomic_store_n(&thread->chunk->thread, number, __ATOMIC_RELEASE);
    thread->next = thread->chunk->records;
    thread->limit = thread->next + PROWL_SECTIONS_PER_CHUNK_;
    return 1;
}

// NULL if the buffer has no places.
static inline const char **prowl_sections_place_(const struct prowl_sections_record_ *record) {
    const char **places = __atomic_load_n(&prowl_sections_places1_, __ATOMIC_ACQUIRE);
    // They begin where the chunks end, and run the other way.
    return places ? places + (size_t)((const char *)places - (const char *)record) / sizeof *record : NULL;
}

static inline void prowl_sections_open_(struct prowl_sections_thread_ *thread, const char *name,
                                        const char *place) {
    struct prowl_sections_record_ *record = thread->next++;
    const char **slot = place ? prowl_sections_place_(record) : NULL;
    if (slot)
        *slot = place;
    record->depth = thread->depth;
    record->parent_distance = thread->open ? (uint32_t)(((char *)record - (char *)thread->open) / 8) : 0;
    thread->open = record;
    record->start = prowl_sections_now_();
    __atomic_store_n(&record->name, name, __ATOMIC_RELEASE);
}

static inline void prowl_sections_close_(struct prowl_sections_thread_ *thread) {
    struct prowl_sections_record_ *record = thread->open;
    __atomic_store_n(&record->end, prowl_sections_now_(), __ATOMIC_RELAXED);
    void *parent = (char *)record - (size_t)record->parent_distance * 8;
    thread->open = record->parent_distance ? (struct prowl_sections_record_ *)parent : NULL;
}

static inline void prowl_sections_begin_at_(const char *name, const char *place) {
    struct prowl_sections_thread_ *thread = &prowl_sections_thread1_;
    thread->depth++;
    if (__atomic_load_n(&prowl_sections_recording1_, __ATOMIC_ACQUIRE) &&
        (thread->next != thread->limit || prowl_sections_claim_(thread)))
        prowl_sections_open_(thread, name ? name : "", place);
}

// For whoever takes its address; calls go to the macro.
static inline void prowl_section_begin(const char *name) {
    prowl_sections_begin_at_(name, NULL);
}

#define PROWL_SECTIONS_QUOTE_(text) #text
#define PROWL_SECTIONS_AT_(line) __FILE__ ":" PROWL_SECTIONS_QUOTE_(line)
#define prowl_section_begin(...) prowl_sections_begin_at_(__VA_ARGS__, PROWL_SECTIONS_AT_(__LINE__))

static inline void prowl_section_end(void) {
    struct prowl_sections_thread_ *thread = &prowl_sections_thread1_;
    if (thread->open && thread->open->depth == thread->depth)
        prowl_sections_close_(thread);
    thread->depth -= thread->depth > 0;
}

static inline void prowl_sections_leave_(const int *scope) {
    (void)scope;
    prowl_section_end();
}

#define PROWL_SECTIONS_JOIN_(a, b) a##b##_
#define PROWL_SECTIONS_SCOPE_(line) PROWL_SECTIONS_JOIN_(prowl_section_, line)
#define PROWL_SECTION(name)                                                                                  \
    __attribute__((cleanup(prowl_sections_leave_), unused)) const int PROWL_SECTIONS_SCOPE_(__LINE__) =      \
        (prowl_section_begin(name), 0)

static inline void prowl_sections_name_thread(const char *name) {
    struct prowl_sections_thread_ *thread = &prowl_sections_thread1_;
    size_t length = 0;
    while (name[length] && length < sizeof thread->new_name - 1)
        length++;
    while (length > 0 && (name[length] & 0xc0) == 0x80) // inside a UTF-8 character
        length--;
    memcpy(thread->new_name, name, length);
    thread->new_name[length] = '\0';
    // The name goes out with the thread's next chunk.
    thread->limit = thread->next;
}

// Starting and stopping

static inline void prowl_sections_keep_least_(uint64_t *least, uint64_t chunk_ns) {
    uint64_t each = (chunk_ns + PROWL_SECTIONS_PER_CHUNK_ / 2) / PROWL_SECTIONS_PER_CHUNK_;
    *least = each < *least ? each : *least;
}

// Keeps the best of many short rounds, since some are interrupted. That errs towards too little overhead.
static inline void prowl_sections_measure_(struct prowl_sections_buffer_ *buffer) {
    struct prowl_sections_record_ *records = buffer->chunks->records;
    struct prowl_sections_thread_ thread;
    memset(&thread, 0, sizeof thread);
    buffer->clock_ns = buffer->section_ns = buffer->inside_ns = UINT64_MAX;
    for (int round = 0; round < 100; round++) {
        uint64_t first = prowl_sections_now_(), second = first, inside = 0;
        for (int i = 0; i < PROWL_SECTIONS_PER_CHUNK_; i++)
            second = prowl_sections_now_();
        for (thread.next = records; thread.next < records + PROWL_SECTIONS_PER_CHUNK_;) {
            prowl_sections_open_(&thread, "", NULL);
            prowl_sections_close_(&thread);
        }
        prowl_sections_keep_least_(&buffer->section_ns, prowl_sections_now_() - second);
        prowl_sections_keep_least_(&buffer->clock_ns, second - first);
        for (int i = 0; i < PROWL_SECTIONS_PER_CHUNK_; i++)
            inside += records[i].end - records[i].start;
        prowl_sections_keep_least_(&buffer->inside_ns, inside);
    }
    memset(buffer->chunks, 0, sizeof *buffer->chunks);
}

static inline struct prowl_sections_buffer_ *prowl_sections_allocate_(size_t bytes) {
    size_t capacity = bytes / sizeof(struct prowl_sections_chunk_);
    if (capacity == 0 || bytes > SIZE_MAX / 2 || bytes / 8 != (uint32_t)(bytes / 8)) {
        errno = EINVAL;
        return NULL;
    }
    size_t places =
        capacity * sizeof(struct prowl_sections_chunk_) / sizeof(struct prowl_sections_record_) + 1;
    size_t size = sizeof(struct prowl_sections_buffer_) + capacity * sizeof(struct prowl_sections_chunk_) +
                  places * sizeof(const char *);
    void *memory = calloc(1, size);
    struct prowl_sections_buffer_ *buffer = (struct prowl_sections_buffer_ *)memory;
    if (!buffer)
        return NULL;
    buffer->chunks = (struct prowl_sections_chunk_ *)(void *)(buffer + 1);
    buffer->capacity = capacity;
    // Touch every page now, so that no section pays for a page fault.
    for (size_t i = sizeof *buffer; i < size; i += sizeof *buffer->chunks)
        __atomic_store_n((char *)memory + i, 0, __ATOMIC_RELAXED);
    prowl_sections_measure_(buffer);
    return buffer;
}

static inline int prowl_sections_start(size_t bytes) {
    if (!__atomic_load_n(&prowl_sections_buffer1_, __ATOMIC_ACQUIRE)) {
        struct prowl_sections_buffer_ *none = NULL, *buffer = prowl_sections_allocate_(bytes);
        if (!buffer)
            return -1;
        const char **places = (const char **)(void *)(buffer->chunks + buffer->capacity);
        if (__atomic_compare_exchange_n(&prowl_sections_buffer1_, &none, buffer, 0, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE))
            __atomic_store_n(&prowl_sections_places1_, places, __ATOMIC_RELEASE);
        else
            free(buffer);
    }
    __atomic_store_n(&prowl_sections_recording1_, 1, __ATOMIC_RELEASE);
    return 0;
}

static inline void prowl_sections_stop(void) {
    __atomic_store_n(&prowl_sections_recording1_, 0, __ATOMIC_RELAXED);
}

// Writing

static inline void prowl_sections_put_string_(FILE *file, const char *string) {
    putc('"', file);
    for (; *string; string++) {
        if ((unsigned char)*string < ' ' || *string == '"' || *string == '\\')
            fprintf(file, "\\u%04x", (unsigned)*string);
        else
            putc(*string, file);
    }
    putc('"', file);
}

// In microseconds, and with a point whatever the locale.
static inline void prowl_sections_put_time_(FILE *file, const char *key, uint64_t ns) {
    fprintf(file, ",\"%s\":%" PRIu64 ".%03" PRIu64, key, ns / 1000, ns % 1000);
}

static inline void prowl_sections_put_chunk_(FILE *file, long pid,
                                             const struct prowl_sections_chunk_ *chunk) {
    uint64_t thread = __atomic_load_n(&chunk->thread, __ATOMIC_ACQUIRE);
    if (thread && chunk->thread_name[0]) {
        fprintf(file,
                ",\n{\"ph\":\"M\",\"pid\":%ld,\"tid\":%" PRIu64
                ",\"name\":\"thread_name\",\"args\":{\"name\":",
                pid, thread);
        prowl_sections_put_string_(file, chunk->thread_name);
        fputs("}}", file);
    }
    for (int i = 0; thread && i < PROWL_SECTIONS_PER_CHUNK_; i++) {
        const struct prowl_sections_record_ *record = &chunk->records[i];
        const char *name = __atomic_load_n(&record->name, __ATOMIC_ACQUIRE);
        if (!name)
            break;
        uint64_t end = __atomic_load_n(&record->end, __ATOMIC_RELAXED);
        fprintf(file, ",\n{\"ph\":\"%c\",\"pid\":%ld,\"tid\":%" PRIu64 ",\"name\":", end ? 'X' : 'B', pid,
                thread);
        prowl_sections_put_string_(file, name);
        prowl_sections_put_time_(file, "ts", record->start);
        if (end)
            prowl_sections_put_time_(file, "dur", end - record->start);
        const char **place = prowl_sections_place_(record);
        if (place && *place) {
            fputs(",\"src\":", file);
            prowl_sections_put_string_(file, *place);
        }
        putc('}', file);
    }
}

static inline void prowl_sections_put_buffer_(FILE *file, const struct prowl_sections_buffer_ *buffer) {
    long pid = getpid();
    size_t count = __atomic_load_n(&buffer->claimed, __ATOMIC_RELAXED);
    count = count < buffer->capacity ? count : buffer->capacity;
    uint64_t dropped = __atomic_load_n(&buffer->dropped, __ATOMIC_RELAXED);
    for (size_t i = 0; i < count; i++)
        dropped += __atomic_load_n(&buffer->chunks[i].dropped, __ATOMIC_RELAXED);
    fprintf(file,
            "{\"ph\":\"M\",\"pid\":%ld,\"name\":\"prowl_sections\",\"args\":{\"clock_ns\":%" PRIu64
            ",\"section_ns\":%" PRIu64 ",\"inside_ns\":%" PRIu64 ",\"dropped\":%" PRIu64 "}}",
            pid, buffer->clock_ns, buffer->section_ns, buffer->inside_ns, dropped);
    for (size_t i = 0; i < count; i++)
        prowl_sections_put_chunk_(file, pid, &buffer->chunks[i]);
}

static inline int prowl_sections_write(const char *path) {
    const struct prowl_sections_buffer_ *buffer = __atomic_load_n(&prowl_sections_buffer1_, __ATOMIC_ACQUIRE);
    FILE *file = fopen(path, "w");
    if (!file)
        return -1;
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n", file);
    if (buffer)
        prowl_sections_put_buffer_(file, buffer);
    fputs("\n]}\n", file);
    int failed = ferror(file);
    return fclose(file) != 0 || failed ? -1 : 0;
}

#ifdef __cplusplus
}
#endif

#endif // PROWL_NO_SECTIONS
#endif
