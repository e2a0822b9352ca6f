// The command line.
#ifndef PROWL_CLI_OPTIONS_H
#define PROWL_CLI_OPTIONS_H

#include "prowl/read/live/live.h"
#include "prowl/read/load.h"
#include "prowl/report/report.h"

enum exit_status { STATUS_DONE, STATUS_BAD_INPUT, STATUS_USAGE, STATUS_OVER_BUDGET };

// Options that only mean something once the profile is loaded are kept as typed.
struct options {
    struct load_request load;
    struct live_request sampling;
    struct live *live; // while it samples; else NULL
    struct code_paths code_paths;
    struct choices choices;
    string_vec budgets, commands;
    const char *function, *output, *config;
    struct query query;
    struct report_request report; // its view is NULL unless a report was asked for
    unsigned jobs;
    bool format_given, limit_given, cost_style_given, precision_given;
    bool runs, ascii, no_mouse, watch, force, help, version;
};

// False, with the cause, on wrong usage. Free the options either way.
bool options_parse(struct options *options, int count, char **arguments, struct text *error);
void options_free(struct options *options);

enum option_action {
    SET_FLAG,   // a bool
    SET_STRING, // a const char *
    ADD_STRING, // to a string_vec
    ADD_RULE,   // to the choices; `offset` is its kind
    CALL,
};

struct option_row {
    const char *name;     // NULL in a heading, whose text is `help`
    char letter;          // 0 for none
    const char *argument; // NULL for none; in brackets if it may be left out
    const char *help;
    enum option_action action;
    unsigned offset; // in struct options
    bool (*parse)(struct options *options, const char *argument, struct text *error);
};

static inline bool option_argument_is_optional(const struct option_row *row) {
    return row->argument && span_ends_with(span_of(row->argument), "]");
}

// NULL past the last.
const struct option_row *option_at(size_t index);

void usage_write(FILE *out);

#endif
