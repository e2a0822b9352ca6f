// The kernel's trace text, as ftrace, atrace and `trace-cmd report` print it and systrace wraps it in HTML.
#ifndef PROWL_READ_SCHED_FTRACE_H
#define PROWL_READ_SCHED_FTRACE_H
#include "prowl/read/sched/sched.h"

extern const struct format ftrace_format, systrace_format;

// Whether the line is an event, or the comment that a trace starts with.
bool ftrace_begins_with(struct span line);

// Adds an event, skips a comment or a heading, or warns. `number` may be 0.
void ftrace_add_line(struct sched *sched, struct span line, uint64_t number);

// Adds the lines of a text that is embedded in another file.
void ftrace_add_text(struct sched *sched, struct span text);

// `sched_finish` for a file that holds nothing else; also sets the profile's clock.
void ftrace_finish(struct sched *sched);

#endif
