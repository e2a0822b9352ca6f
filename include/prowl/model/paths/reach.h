// All callers, or all callees, of a function, however indirect.
#ifndef PROWL_MODEL_PATHS_REACH_H
#define PROWL_MODEL_PATHS_REACH_H

#include "prowl/model/paths/call_dag.h"

struct reach {
    uint32_t distance; // the fewest calls between the two; 0 if it is not reached
    int64_t inclusive; // the cost of the stacks that hold both, in that order
    int64_t self;      // of a callee: the part of that which is its own
};

// By function; to be freed. Exact for stacks, else estimated from the call DAG.
struct reach *reach_compute(struct paths paths, uint32_t function, enum direction direction);

// The cost of the stacks that hold any of the functions marked.
int64_t reach_cost_of_any(struct paths paths, const bool *marked);

#endif
