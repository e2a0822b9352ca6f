// One function's costs by place, on every side, through its binary where the profile has only addresses.
#ifndef PROWL_VIEW_CODE_ANNOTATION_H
#define PROWL_VIEW_CODE_ANNOTATION_H

#include "prowl/view/code/cache.h"
#include "prowl/view/result.h"

// A `struct place_sum` on all sides at once.
struct annotated_place {
    struct place place;
    uint32_t callee; // NO_ID for the place as a whole, which comes before its calls
    int64_t self[SIDE_COUNT], inclusive[SIDE_COUNT], calls;
    int64_t following[SIDE_COUNT];
    bool recursive, inlined;
};

struct annotation {
    const struct result *result;
    struct code_cache *code;
    uint32_t function;
    struct place_costs place_costs[SIDE_COUNT];
    struct object *binaries[SIDE_COUNT]; // NULL unless one is needed, usable and fits the addresses
    enum side lead;                      // whose code is shown: the baseline's for a function that vanished
    bool base_unplaced;                  // the baseline's places can't be matched, so it has no costs here
    int64_t base_shift;                  // added to the baseline's lines, where the function has only moved
    id_vec unaligned_files; // whose lines are compared by number, as nothing shows where they have moved
    string_id own_file;     // that the function is defined in; 0 if unknown
    struct text caveats;    // raw lines: what makes the result less than sure
    const struct object *sought_binary; // the lead side's, usable or not; NULL if none was needed

    // Filled by `annotation_sum`; both in order of place.
    VEC(struct annotated_place) places;
    VEC(struct jump_site) jumps;
};

// With BY_LINE, also asks for the lines that are missing; open several to have them looked up together.
void annotation_open(struct annotation *annotation, const struct result *result, uint32_t function,
                     enum grain grain);
void annotation_free(struct annotation *annotation);

// Whether the function stands for sampled code that has no symbol.
bool annotation_lacks_symbols(const struct annotation *annotation, enum side side);

static inline enum profile_side profile_side_of(enum side side) {
    return side == SIDE_BASE ? PROFILE_BASELINE : PROFILE_OWN;
}

// A file in the version that a side was built from, as far as that can be had.
struct source *annotation_source(const struct annotation *annotation, enum side side, string_id file);

// Appends what is wrong with showing a file beside a side's costs up to a line, if anything is.
void describe_source_trouble(struct text *out, const struct result *result, enum side side,
                             const struct source *source, uint32_t last_line);

// The address of a byte of the instruction that has the cost.
static inline uint64_t place_cost_address(const struct place_cost *placed) {
    return placed->place.address - (placed->returns && placed->place.address);
}

// Valgrind has read the debug information already: where it found no file, there is none to find.
static inline bool place_cost_lacks_line(const struct place_cost *placed) {
    return placed->place.address && !placed->place.line && (placed->sampled || placed->place.file);
}

bool annotated_has_cost(const struct annotated_place *annotated);
// How much it stands out by self or by inclusive cost: the size of its change, if there is a baseline.
int64_t annotated_weight(const struct result *result, const struct annotated_place *annotated,
                         bool inclusive);

#endif
