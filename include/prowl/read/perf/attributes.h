// The events that were recorded. Each has an attribute, which says what its records hold, and ids by which
// the records name it.
#ifndef PROWL_READ_PERF_ATTRIBUTES_H
#define PROWL_READ_PERF_ATTRIBUTES_H

#include "prowl/base/hash.h"
#include "prowl/base/text.h"
#include "prowl/base/vec.h"
#include "prowl/read/perf/records.h"

struct perf_attribute {
    uint32_t type;
    uint64_t config;
    uint64_t period; // of a sample that states none; 0 if there is only a frequency
    uint64_t sample_type, read_format, branch_type, user_registers;
    bool is_inherited;
    bool has_trailer; // its other records end in some of a sample's fields
    bool records_switches;
    struct text name; // as the recording gives it; may be empty
};

// A zeroed table is empty.
struct perf_attributes {
    VEC(struct perf_attribute) list;
    struct id_map ids;
    id_vec owners; // beside `ids`
};

// Consumes a `struct perf_event_attr` of any version, and adds it. False if it is damaged.
bool perf_attributes_add(struct perf_attributes *attributes, struct cursor *bytes);
// Consumes 64-bit ids, as many as there are.
void perf_attributes_add_ids(struct perf_attributes *attributes, uint64_t attribute, struct cursor ids);
// NO_ID if no attribute has that id.
uint32_t perf_attributes_with_id(const struct perf_attributes *attributes, uint64_t id);
// Names an attribute, if there is such a one.
void perf_attributes_name(struct perf_attributes *attributes, uint32_t attribute, struct span name);
void perf_attributes_free(struct perf_attributes *attributes);

// Appends the name that perf gives to an event of this type and configuration.
void perf_attribute_describe(const struct perf_attribute *attribute, struct text *name);

#endif
