// What a selection of the profile costs in one event. Every pane and report reads these numbers.
// Costs never change: a new selection or event gives new ones.
#ifndef PROWL_MODEL_COSTS_COSTS_H
#define PROWL_MODEL_COSTS_COSTS_H

#include "prowl/model/selection.h"

struct function_cost {
    int64_t self, inclusive, calls;
    uint32_t cycle; // 1-based; 0 outside a cycle
    bool present;   // it has a cost or a call, and so a row
};

// One for each caller and callee, both real functions.
struct edge_cost {
    uint32_t caller, callee;
    int64_t inclusive, calls;
};

// Cycle N is item N - 1. They are numbered by falling inclusive cost.
struct cycle {
    struct function_cost cost; // the members' sums, and the calls from outside
    id_vec members;            // by falling self cost
};

// A node of the call tree. Nodes are stored depth first, so a subtree is `size` nodes in a row.
struct tree_node {
    uint32_t function; // NO_ID at the root, node 0, whose children are the outermost frames
    uint32_t parent;
    uint32_t depth; // 0 at the root
    uint32_t size;
    int64_t self, inclusive, calls;
};

// The edges of function F are `edges[ids[i]]` for i from `first[F]` up to `first[F + 1]`.
struct edge_index {
    uint32_t *first, *ids;
};

struct costs {
    const struct profile *profile;
    const struct event *event;
    id_vec parts;                      // those that count
    struct window window;              // as selected
    const struct label_filter *labels; // the selection's; NULL if no rule names one
    int64_t total;                     // all self cost
    int64_t whole;                     // what shares are of: the total, unless a part holds a difference
    bool is_growth;                    // of a heap in a window: `whole` is all that grew, or all that shrank
    bool counts_calls;                 // else `calls` means nothing
    bool has_graph, has_stacks;        // which kinds of data the parts hold
    bool overflowed;                   // a sum left the 64-bit range and was held at its end
    bool estimated;                    // hidden functions of call graphs were shared out among their callers

    // By function: the function that its cost is shown under, or NO_ID if it is hidden.
    // NULL if each stands for itself; read it through `costs_shown_as`.
    uint32_t *shown_as;
    bool *folded; // by function: it is inlined, and its lines count as its host's; NULL with `shown_as`
    string_id *merged_name; // by function, in `names`, or 0; NULL unless templates are merged
    struct strings names;

    struct function_cost *functions; // by function
    VEC(struct edge_cost) edges;
    struct edge_index outgoing, incoming;
    VEC(struct cycle) cycles;

    // Stacks only.
    VEC(struct tree_node) tree; // after all filters; without nodes that have no cost or call
    // By stack node, for the stacks that pass focus and ignore. NULL without stacks.
    int64_t *node_self, *node_calls;
};

void costs_free(struct costs *costs);

static inline uint32_t costs_shown_as(const struct costs *costs, uint32_t function) {
    return costs->shown_as ? costs->shown_as[function] : function;
}

// What they count, for people.
static inline struct span costs_title(const struct costs *costs) {
    return costs->is_growth ? SPAN("growth") : event_title(costs->event);
}

// As recorded, or the name shared by merged instantiations.
const char *costs_function_name(const struct costs *costs, uint32_t function);

// For the code that fills costs: builds `outgoing` and `incoming` anew from `edges`.
void costs_index_edges(struct costs *costs);

#endif
