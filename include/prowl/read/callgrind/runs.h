// Most of a file is runs of plain lines, which need none of the parser's decisions. These take such a run,
// where a self cost is awaited, and return the first line that is left for the parser.
#ifndef PROWL_READ_CALLGRIND_RUNS_H
#define PROWL_READ_CALLGRIND_RUNS_H

#include "prowl/read/callgrind/body_state.h"

// For KEEP_LINES, with the base known: self costs.
const char *run_write_lines(struct body *body, const char *line);
// For KEEP_TABLE: self costs and jumps.
const char *run_add_lines(struct body *body, const char *line);
// For KEEP_SUMS: whole records whose heads are known.
const char *run_add_records(struct body *body, const char *line);

#endif
