// What a format's reader is given, and the table of formats.
#ifndef PROWL_READ_READER_H
#define PROWL_READ_READER_H

#include "prowl/base/limits.h"
#include "prowl/model/profile.h"
#include "prowl/read/input.h"

// Neither changes any result. 0 picks the best value.
struct read_tuning {
    unsigned threads;
    size_t piece_bytes;
};

struct reader {
    struct profile *profile; // its recording has begun
    struct input *input;
    const char *name; // for messages
    struct diagnostics *diagnostics;
    struct progress *progress; // may be NULL
    struct read_tuning tuning;
    const struct code_paths *paths; // NULL if no file outside the input may be read
    struct publisher *publisher;    // see publish.h; may be NULL
    struct sequels *sequels;        // see sequel.h; may be NULL
    bool is_one_of_several;
    bool refused;
};

struct format {
    const char *name;
    // `head` may stop in the middle of a line or record.
    bool (*recognise)(struct span head);
    // Adds all that is readable to the profile, warning about the rest.
    void (*read)(struct reader *reader);
    // For a format that ordinary text may resemble: a stricter test, for a file that nobody named.
    bool (*is_likely)(struct span head);
    // Its reader calls `reader_publish`, and from a pipe needs no more of a head than it takes to recognise.
    bool grows;
};

// The table, from 0 until NULL.
const struct format *format_at(size_t index);
// The first format in the table that recognises `head`, or NULL.
const struct format *format_recognise(struct span head);
// Likewise, but warier: for a file that nobody named, and that was only found in a directory.
const struct format *format_guess(struct span head);

// Says "what is wrong; what was done about it". Repeats of one format string are counted. `line` may be 0.
PRINTF_LIKE(3) void reader_warn(struct reader *reader, uint64_t line, const char *format, ...);

// Says what is worth knowing, but puts no number in doubt.
PRINTF_LIKE(2) void reader_note(struct reader *reader, const char *format, ...);
// Refuses the file, so the load fails; the reader should stop. Returns false.
PRINTF_LIKE(3) bool reader_refuse(struct reader *reader, uint64_t line, const char *format, ...);

// `events_record` and `profile_add_part`, giving NO_ID after refusing the file. An empty `unit` is taken
// from the name, if that has one. A file is refused if the event is already in another unit.
uint32_t reader_event(struct reader *reader, struct span name, const char *unit);
uint32_t reader_part(struct reader *reader);

// Whether a stack may be this deep; refuses the file if not.
static inline bool reader_allows_depth(struct reader *reader, size_t depth, uint64_t line) {
    return depth <= LIMIT_STACK_DEPTH ||
           reader_refuse(reader, line, "a stack is deeper than %d frames, which is the limit",
                         LIMIT_STACK_DEPTH);
}

#endif
