// Turns the names on a command line into one profile.
#ifndef PROWL_READ_LOAD_H
#define PROWL_READ_LOAD_H

#include "prowl/read/reader.h"

struct load_request {
    string_vec names; // files, directories, dump prefixes or "-"; none means the newest profile here
    string_vec baselines;
    struct read_tuning tuning;
    bool without_places; // see struct profile
};

// NULL, with an error among the diagnostics, if anything named is unreadable or refused; NULL too when
// cancelled. `progress` may be NULL.
struct profile *load_profile(const struct load_request *request, struct diagnostics *diagnostics,
                             struct progress *progress);

// Loads one file's content from memory.
struct profile *load_bytes(struct span bytes, struct read_tuning tuning, struct diagnostics *diagnostics);

// A number that changes when a file that the request stands for changes, appears or goes.
uint64_t load_fingerprint(const struct load_request *request);

#endif
