// Turns the names on a command line into one profile.
#ifndef PROWL_READ_LOAD_H
#define PROWL_READ_LOAD_H

#include "prowl/read/publish.h"

// A stream that is started for the load, as sampling a process is.
struct load_source {
    const char *name; // for messages
    // Returns a descriptor that the load reads to its end and closes; -1 after adding an error.
    int (*open)(void *context, struct diagnostics *diagnostics);
    void *context;
};

struct load_request {
    string_vec names; // files, directories, dump prefixes or "-"; none means the newest profile here
    string_vec baselines;
    struct load_source source; // if it has an `open`, it takes the place of `names`
    string_vec left_out;       // files that count only if named, however their paths are spelled
    // A load of the same files, whose names are shared; it must outlast the start of this one. May be NULL.
    const struct profile *earlier;
    struct read_tuning tuning;
    const struct code_paths *paths;       // where binaries are; NULL for only the usual places
    struct listener listener;             // gets snapshots meanwhile, unless there is a baseline
    bool without_places, without_inlined; // see struct profile
    bool places_later; // a second load will follow for lines, if that gets the first figures sooner
    bool needs_times;  // old samples of a stream are never summed, however much memory they take
};

// NULL, with an error among the diagnostics, if anything named is unreadable or refused; NULL too when
// cancelled. `progress` may be NULL.
struct profile *load_profile(const struct load_request *request, struct diagnostics *diagnostics,
                             struct progress *progress);

// Loads one file's content from memory.
struct profile *load_bytes(struct span bytes, struct read_tuning tuning, struct diagnostics *diagnostics);

// A name stands for nothing just now.
#define LOAD_FINGERPRINT_MISSING 1

// A number that changes when a file that the request stands for changes, appears or goes. Never 0.
uint64_t load_fingerprint(const struct load_request *request);

#endif
