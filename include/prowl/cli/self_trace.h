// With PROWL_TRACE=FILE, prowl records the phases of its own work with prowl/sections.h.
#ifndef PROWL_CLI_SELF_TRACE_H
#define PROWL_CLI_SELF_TRACE_H
#include "prowl/base/text.h"

// Both do nothing without the variable, and are false, with the cause, on failure.

// Only `force` lets it replace a file that has content, which may well be a profile.
bool self_trace_start(bool force, struct text *error);
bool self_trace_finish(struct text *error);

#endif
