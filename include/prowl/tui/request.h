// What a program gives the explorer to start with.
#ifndef PROWL_TUI_REQUEST_H
#define PROWL_TUI_REQUEST_H

#include "prowl/view/format.h"

// What one load depends on, beside the files.
struct load_wishes {
    struct code_paths code_paths;
    string_vec left_out; // files that the explorer wrote itself
};

struct explorer_request {
    // In a job, again for each reload. NULL, with the cause in `errors`, on failure.
    struct loaded *(*load)(void *context, const struct load_wishes *wishes, struct diagnostics *errors);
    // In a job: whether the first result is what the command line asked for. It may complete the query.
    bool (*check)(void *context, const struct result *result, struct query *query,
                  struct diagnostics *errors);
    // Changes when the files do. NULL if they can't be read again, as with standard input.
    uint64_t (*fingerprint)(void *context, const string_vec *left_out);
    void *context;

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
