// The CPU profile of gperftools, in words of the profiled machine: a header (0, 3, 0, microseconds, 0),
// records (count, depth, addresses), a last one (0, 1, 0), and then the mappings as text.
#include "prowl/base/checked.h"
#include "prowl/read/allocators/dump.h"
#include "prowl/read/allocators/formats.h"
#include "prowl/read/perf/cursor.h"

#include <inttypes.h>

enum { HEADER_WORDS = 5, MOST_HANDLER_FRAMES = 3 };

struct words {
    struct cursor cursor;
    size_t size;
};

static uint64_t take_word(struct words *words) {
    return words->size == sizeof(uint64_t) ? cursor_u64(&words->cursor) : cursor_u32(&words->cursor);
}

// Finds the size and byte order of words. Returns the period in nanoseconds, or 0 for another format.
static int64_t take_header(struct span head, struct words *words) {
    for (unsigned layout = 0; layout < 4; layout++) {
        *words =
            (struct words){{head, .swapped = layout & 1}, layout & 2 ? sizeof(uint32_t) : sizeof(uint64_t)};
        uint64_t header[HEADER_WORDS];
        for (size_t i = 0; i < HEADER_WORDS; i++)
            header[i] = take_word(words);
        if (!header[0] && header[1] == 3 && !header[2] && header[3] <= UINT32_MAX && !header[4] &&
            !words->cursor.failed)
            return (int64_t)header[3] * 1000;
    }
    return 0;
}

static bool recognise(struct span head) {
    return take_header(head, &(struct words){0});
}

static bool read_words(struct reader *reader, struct words *words, byte_vec *bytes, size_t count) {
    input_read_up_to(reader->input, bytes, count * words->size);
    words->cursor.rest = (struct span){bytes->items, bytes->count};
    return bytes->count == count * words->size;
}

// The first address is from the signal's context. Some unwinders go on with the handler, and then repeat it.
static void add_addresses(struct dump *dump, struct words words) {
    uint64_t sampled = take_word(&words);
    dump_add_address(dump, sampled);
    struct words ahead = words;
    for (int i = 0; i <= MOST_HANDLER_FRAMES && ahead.cursor.rest.length; i++) {
        if (take_word(&ahead) == sampled) {
            words = ahead;
            break;
        }
    }
    while (words.cursor.rest.length)
        dump_add_address(dump, take_word(&words));
}

static void read_cpu(struct reader *reader) {
    struct words words;
    int64_t period = take_header(input_head(reader->input), &words);
    struct dump dump = {{.reader = reader},
                        .events = {reader_event(reader, SPAN("cpu"), "ns"), NO_ID, NO_ID, NO_ID}};
    dump.events[1] = reader_event(reader, SPAN("samples"), "");
    byte_vec bytes = {0};
    read_words(reader, &words, &bytes, HEADER_WORDS);
    bool ended = false;
    uint64_t offset = bytes.count;
    while (!ended && read_words(reader, &words, &bytes, 2)) {
        uint64_t count = take_word(&words), depth = take_word(&words);
        if (count > UINT32_MAX || !depth || depth > LIMIT_STACK_DEPTH ||
            !read_words(reader, &words, &bytes, depth))
            break;
        ended = !count;
        if (count) {
            add_addresses(&dump, words);
            dump_end_stack(&dump,
                           (struct dump_costs){{checked_share(period, (int64_t)count, 1), (int64_t)count}});
        }
        offset += (2 + depth) * words.size;
    }
    if (!ended)
        reader_warn(reader, 0,
                    "is cut or damaged at byte %" PRIu64 ", and the samples from there on are missing; "
                    "gperftools ends the file only at exit or in ProfilerStop",
                    offset);
    VEC_FREE(&bytes);
    dump_finish(&dump, &(struct lines){.reader = reader});
}

const struct format gperftools_cpu_format = {"gperftools CPU", .recognise = recognise, .read = read_cpu};
