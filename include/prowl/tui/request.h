// What a program gives the explorer to start with.
#ifndef PROWL_TUI_REQUEST_H
#define PROWL_TUI_REQUEST_H

#include "prowl/view/format.h"

// A profile that is still being read, as far as it has come.
struct partial {
    struct loaded *loaded;
    uint64_t done, total; // bytes; the total is 0 with a stream
    double rate;          // samples a second
    uint64_t lost;
};

// What one load depends on, beside the command line.
struct load_wishes {
    char *file;          // instead of those it names; may be NULL
    string_vec left_out; // files that the explorer wrote itself
    struct code_paths code_paths;
    bool hurried;           // lines may be left for a second load
    struct loaded *earlier; // for that second load: the first, whose names it shares
    // Takes over each partial profile, on one of the load's threads. May be NULL.
    void (*take)(void *context, struct partial partial);
    void *context;
};

struct explorer_request {
    // In a job, again for each reload. NULL, with the cause in `errors`, on failure.
    struct loaded *(*load)(void *context, const struct load_wishes *wishes, struct diagnostics *errors);
    // In a job: whether the first result is what the command line asked for. It may complete the query.
    bool (*check)(void *context, const struct result *result, struct query *query,
                  struct diagnostics *errors);
    // Changes when the files do, and is never 0.
    uint64_t (*fingerprint)(void *context, const struct load_wishes *wishes);
    void *context;
    bool is_stream; // it can't be read again
    bool one_thread;

    // Of a process that is being sampled; all NULL otherwise.
    const char *sampled;     // its name
    const char *output_path; // NULL unless it was started for this
    void (*describe_end)(void *context, struct text *out);

    const struct choices *choices;
    const struct code_paths *code_paths;
    struct query query;
    struct text_style style;
    // What the command line has chosen stays, whatever the config file says.
    bool costs_chosen, precision_chosen;
    bool ascii, no_mouse, watch;
    const char *config;  // the path of a file of commands; NULL for the usual one, "" for none
    string_vec commands; // run once the profile is loaded
};

#endif
