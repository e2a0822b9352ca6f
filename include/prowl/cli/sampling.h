// --pid and --run: their options, and the sampling that lasts while a report or the explorer does.
#ifndef PROWL_CLI_SAMPLING_H
#define PROWL_CLI_SAMPLING_H

#include "prowl/cli/options.h"

bool parse_pids(struct options *options, const char *argument, struct text *error);
bool parse_duration(struct options *options, const char *argument, struct text *error);
bool parse_frequency(struct options *options, const char *argument, struct text *error);
bool parse_unwind(struct options *options, const char *argument, struct text *error);
// Once all are parsed. With --run, the names become the command.
bool check_sampling(struct options *options, struct text *error);

static inline bool wants_sampling(const struct options *options) {
    return options->runs || options->sampling.pids.count;
}

// Returns what `show` does, which loads `options->load`; `options->live` is set meanwhile.
int run_sampling(struct options *options, bool is_report, int (*show)(struct options *options));

#endif
