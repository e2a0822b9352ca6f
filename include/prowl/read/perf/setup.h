// What a recording says about itself: in its header and features or, in a pipe, in records of their own.
#ifndef PROWL_READ_PERF_SETUP_H
#define PROWL_READ_PERF_SETUP_H

#include "prowl/read/perf/attributes.h"
#include "prowl/read/perf/embedded.h"
#include "prowl/read/perf/tracepoints.h"
#include "prowl/read/reader.h"

// Start one as `{.reader = reader}`.
struct perf_setup {
    struct reader *reader;
    struct perf_attributes attributes;
    struct tracepoints tracepoints;
    struct strings names; // paths, build ids, and the ids below; 0 is unknown
    id_vec build_ids;     // by path
    string_id host, release, architecture;
    const char *hardware_trace; // its kind, if one was recorded
    bool has_counts;            // as `perf stat record` writes them
    // simpleperf's
    bool is_simpleperf;
    struct embedded_files embedded;
    struct text kallsyms;
};

// Each warns of what is damaged, and ignores what it has no use for.
void perf_setup_add_feature(struct perf_setup *setup, uint64_t feature, struct cursor bytes);
void perf_setup_add_record(struct perf_setup *setup, struct perf_record record);

// Raw bytes; empty if unknown.
struct span perf_setup_build_id(const struct perf_setup *setup, struct span path);
// NULL if the event is no tracepoint, or its layout is missing.
const struct tracepoint *perf_setup_tracepoint(const struct perf_setup *setup,
                                               const struct perf_attribute *attribute);
// Appends the event's name as perf would print it.
void perf_setup_event_name(const struct perf_setup *setup, uint32_t attribute, struct text *name);
// Whether the recording names another host or another kernel than this one.
bool perf_setup_is_foreign(const struct perf_setup *setup);
void perf_setup_free(struct perf_setup *setup);

#endif
