// What one or more files recorded, as flat tables. Readers build it; after `profile_finish` nothing changes.
// A baseline is loaded into the same tables as further parts, so ids mean the same on both sides of a
// comparison.
#ifndef PROWL_MODEL_PROFILE_H
#define PROWL_MODEL_PROFILE_H

#include "prowl/base/text.h"
#include "prowl/model/events.h"
#include "prowl/model/labels.h"
#include "prowl/model/stacks.h"
#include "prowl/model/track.h"

enum function_kind {
    FUNCTION_PLAIN,
    FUNCTION_UNRESOLVED, // stands for code without a symbol
    FUNCTION_IDLE,       // stands for time in which nothing ran
    FUNCTION_PAINTING,
    FUNCTION_COMPILING,
    FUNCTION_CREATING,
    FUNCTION_BINDING,
    FUNCTION_SIGNAL,
    FUNCTION_JAVASCRIPT,
    FUNCTION_EXPRESSION, // the JavaScript that is the whole body of a binding or handler
};

// All fields but `kind` are its identity. Unknown ones are 0.
struct function {
    string_id name, file, object;
    uint32_t line, column; // of the declaration, 1-based, where the format tells functions apart by it
    enum function_kind kind : 8;
    bool inlined;      // its code is part of its caller's, for which it counts unless the selection says not
    string_id mangled; // the name as recorded, if `name` was demangled from it; readers leave it 0
};

static inline string_id function_recorded_name(const struct function *function) {
    return function->mangled ? function->mangled : function->name;
}

// A line or column as a file gives it; 0, for unknown, if it is out of range.
static inline uint32_t known_line(int64_t number) {
    return number > 0 && number <= UINT32_MAX ? (uint32_t)number : 0;
}

// Function 0, "[hidden]", takes the cost of hidden functions that have no visible caller.
#define FUNCTION_HIDDEN 0

// One input file.
struct recording {
    string_id path;
    const char *format; // as the table of formats names it
    string_id command;  // what was profiled, if the file says
    int64_t modified;   // seconds since the epoch; 0 for a stream
    bool baseline;
    bool has_scheduled_threads;
    bool lines_are_frames; // its producer makes a function of every line
    string_id split_key;   // the label that tells its functions apart, as `detail` does for clang; or 0
    int64_t summed_until;  // of a long stream: the times of samples before this are approximate; else 0
    int64_t origin;        // its time 0 on the file's own clock
    int64_t duration;      // nanoseconds; 0 without a clock
};

// The build of an object that one recording ran. Another recording may have another at the same path.
struct build {
    string_id object;
    string_id id; // in hexadecimal
    uint32_t recording;
};

struct graph;
struct heap_log;

// A dump, a thread or a file. It holds a call graph, or samples and ranges, never both.
struct part {
    string_id name, trigger;
    string_id description; // may have several lines
    int64_t pid, tid;      // -1 if unknown
    int64_t number;        // of the dump; 0 if unknown
    uint32_t recording;
    bool timed; // obeys a time window
    bool counts_calls;
    uint32_t range_event;      // what the durations on its thread tracks count as; NO_ID without ranges
    struct graph *graph;       // NULL for stack data
    struct heap_log *heap_log; // mostly NULL; with one, its first counter is the size of that heap
    VEC(struct series) series;
    id_vec thread_tracks; // set by `profile_finish`
};

// What it owns is freed in profile.c and copied in snapshot.c.
struct profile {
    struct strings strings;
    VEC(struct function) functions;
    id_vec first_of_name;             // by string: the first function of that name, or 0
    struct hash_index function_index; // the others; most names have none
    struct arena graph_bytes;         // the packed costs of every graph
    struct events events;
    uint32_t default_event; // the first reader that names one sets it; NO_ID until then
    VEC(struct recording) recordings;
    VEC(struct build) builds;
    // Appends what a mangled name stands for; false for any other name. May be NULL.
    bool (*demangle)(struct text *out, struct span name);
    VEC(struct part) parts;
    size_t own_part_count; // the parts after these are the baseline's; set by `profile_finish`
    struct stacks stacks;
    struct label_sets labels;
    VEC(struct track) tracks;
    VEC(struct run) runs;
    VEC(struct scheduled_thread) scheduled_threads;
    // While loading: where the rows of the file being read begin.
    struct {
        size_t part, track, scheduled_thread;
    } first;
    int64_t duration;     // of the longest recording that is not a baseline
    bool without_places;  // nobody will ask for lines or instructions, so they need not be kept
    bool without_inlined; // nor for inlined code, which would only count for its host
    bool places_later;    // a second load may fetch them, where leaving them out saves much
    bool lacks_places;    // some were left out, so a complete load would show more
    // By function, up to the last one that the own files have: whether the baseline has it too.
    VEC(bool) in_baseline;
    // By function: the one it is compared with, mostly itself. NULL without a baseline.
    uint32_t *counterpart;
};

struct profile *profile_new(void);
void profile_free(struct profile *profile);

static inline const char *profile_string(const struct profile *profile, string_id id) {
    return strings_get(&profile->strings, id);
}

static inline bool profile_has_baseline(const struct profile *profile) {
    return profile->own_part_count < profile->parts.count;
}

// Whether any part or track outside the baseline has a clock.
bool profile_is_timed(const struct profile *profile);

// Building. Pointers into the tables last until the table next grows; hold on to ids.

static inline string_id profile_intern(struct profile *profile, struct span text) {
    return strings_intern(&profile->strings, text);
}

// Starts a file; parts and tracks added from now on belong to it. Baselines come last.
void profile_begin_recording(struct profile *profile, struct recording recording);

// The file being read.
static inline struct recording *profile_recording(struct profile *profile) {
    return VEC_LAST(&profile->recordings);
}

// Notes the build id, in hexadecimal, that the file being read gives for an object.
void profile_add_build(struct profile *profile, string_id object, struct span id);

// The id of the function with this identity, added if new.
uint32_t profile_function(struct profile *profile, struct function function);
// Likewise, but NO_ID if there is none.
uint32_t profile_find_function(const struct profile *profile, struct function function);

// The frame that stands for a whole function: its own file and line.
uint32_t profile_function_frame(struct profile *profile, uint32_t function);

// A new part with nothing known about it. NO_ID past LIMIT_PARTS.
uint32_t profile_add_part(struct profile *profile);

// A new, empty track. `part` may be NO_ID. Tracks left empty are dropped.
uint32_t profile_add_track(struct profile *profile, enum track_kind kind, struct span name, uint32_t part);

// Samples may come in any order.
void profile_add_sample(struct profile *profile, uint32_t part, uint32_t event, struct sample sample);

// Sets the default event unless an earlier file has.
void profile_suggest_event(struct profile *profile, uint32_t event);

// Once everything of a timed file is added: makes `origin` its time 0 and marks its parts as timed.
// All its times must be within LIMIT_TIME.
void profile_set_clock(struct profile *profile, int64_t origin, int64_t end);

// Ends loading: sorts dumps and samples, drops empty tracks, offers derived events, matches the baseline.
void profile_finish(struct profile *profile);

#endif
