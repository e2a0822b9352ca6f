// Nodes of a call tree, to be taken out weightiest first.
#ifndef PROWL_MODEL_PATHS_NODE_QUEUE_H
#define PROWL_MODEL_PATHS_NODE_QUEUE_H

#include "prowl/base/vec.h"

// A zeroed queue is empty.
struct node_queue {
    VEC(struct queued_node) heap;
};

struct queued_node {
    int64_t weight;
    uint32_t node;
};

void node_queue_add(struct node_queue *queue, uint32_t node, int64_t weight);
// NO_ID if it is empty.
uint32_t node_queue_take(struct node_queue *queue);

#endif
