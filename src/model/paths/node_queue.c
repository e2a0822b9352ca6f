#include "prowl/model/paths/node_queue.h"

static bool comes_before(struct queued_node a, struct queued_node b) {
    return a.weight != b.weight ? a.weight > b.weight : a.node < b.node;
}

void node_queue_add(struct node_queue *queue, uint32_t node, int64_t weight) {
    struct queued_node added = {weight, node};
    size_t at = queue->heap.count;
    VEC_PUSH(&queue->heap, added);
    for (; at > 0 && comes_before(added, queue->heap.items[(at - 1) / 2]); at = (at - 1) / 2)
        queue->heap.items[at] = queue->heap.items[(at - 1) / 2];
    queue->heap.items[at] = added;
}

uint32_t node_queue_take(struct node_queue *queue) {
    if (!queue->heap.count)
        return NO_ID;
    struct queued_node *heap = queue->heap.items, taken = heap[0], moved = heap[--queue->heap.count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < queue->heap.count; at = child) {
        child += child + 1 < queue->heap.count && comes_before(heap[child + 1], heap[child]);
        if (!comes_before(heap[child], moved))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
    return taken.node;
}
