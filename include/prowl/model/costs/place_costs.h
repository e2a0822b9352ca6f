// One function's costs by place: line and instruction, call site and jump. Computed when it is shown.
#ifndef PROWL_MODEL_COSTS_PLACE_COSTS_H
#define PROWL_MODEL_COSTS_PLACE_COSTS_H

#include "prowl/model/costs/costs.h"
#include "prowl/model/costs/place.h"

// A cost at one place: the function's own, or that of a call made there.
struct place_cost {
    struct place place;
    uint32_t callee; // as shown; NO_ID for self cost, and for a call to a hidden function
    int64_t self, calls;
    int64_t inclusive; // 0 if `sampled`: then it is in the stack ranges, since they may overlap another place
                       // cost's
    // Call graphs don't say where code was inlined, but they list it in order. This is the self cost in other
    // files up to the next place in the function's own: a guess at what was inlined here.
    int64_t following;
    uint32_t id;    // by which stack ranges know it
    uint32_t outer; // the id of the place cost that stands for the call to this inlined code; 0 for none
    uint16_t inner_scopes; // how many inlined frames of the same address lie inside its frame
    bool has_outer_frame;  // a frame of another function stands for the call that inlined it
    bool inlined;          // the place is in code that was inlined into the function
    bool encloses;  // it calls such code: its cost is that of other place costs, and it has no instruction
    bool sampled;   // from stacks, where an address starts out as an offset in the object's file
    bool returns;   // the address is that of the instruction after the call
    bool recursive; // within a cycle, where its cost would count repeatedly and so is left out
};

// Stacks that pass through a place cost. Stacks are numbered so that those inside a call are a run.
struct stack_range {
    int64_t first_stack;
    int64_t cost;
    uint32_t end_stack;
    uint32_t placed;
};

// All that is known of one function. Places may be refined, say with lines for addresses, before summing.
struct place_costs {
    VEC(struct place_cost) list;
    VEC(struct stack_range) ranges; // by first stack
    VEC(struct jump_site) jumps;
    string_id object; // that the addresses are in
    int64_t ceiling;  // no inclusive cost is above this
    bool overflowed;
};

// Finds the place costs of any function: those of stacks in time that follows their number, while call graphs
// are searched. It lasts as long as its costs.
struct place_index;

struct place_index *place_index_new(const struct costs *costs, bool collapse_cycles);
void place_index_free(struct place_index *index);

// `function` is as shown, so this takes in those merged with it and its counterpart in a baseline.
struct place_costs place_costs_of(const struct place_index *index, uint32_t function);
// The function's whole cost as one place cost without a place, which takes no index.
struct place_costs place_costs_unplaced(const struct costs *costs, uint32_t function);
// Adds the place that calls the inlined code of the sampled place cost at `index`, and returns its index.
size_t place_costs_enclose(struct place_costs *place_costs, size_t index, struct place place);
// Leaves only the cost of the stacks that go on, through the callee `via`, to the function of `inner`.
// Call graphs don't say which those are, so they keep all the cost of calling `via`.
void place_costs_restrict(struct place_costs *place_costs, uint32_t via, const struct place_costs *inner);
void place_costs_free(struct place_costs *place_costs);

enum grain { BY_LINE, BY_ADDRESS };

// By file id and line, or by address.
int place_compare(const struct place *a, const struct place *b, enum grain grain);

// The sum for a line or an instruction, or for its calls to one function. A stack counts once in each.
struct place_sum {
    struct place place;
    uint32_t callee; // NO_ID for the place as a whole
    int64_t self, inclusive, calls;
    int64_t following; // as in `struct place_cost`
    bool recursive;
    bool inlined; // all of it is in inlined code; of a call: the callee is inlined, and counts for its host
};

typedef VEC(struct place_sum) place_sum_vec;

// In order of place, each followed by its calls. Reorders the place costs.
place_sum_vec place_costs_sum(struct place_costs *place_costs, enum grain grain);

#endif
