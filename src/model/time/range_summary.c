// The index is a segment tree over blocks of items: with N blocks, block B is node N + B, and node I joins
// nodes 2I and 2I + 1.
#include "prowl/model/time/range_summary.h"

#include "prowl/base/alloc.h"

#include <stdlib.h>

enum { BLOCK = 32 };

static void join(struct range_summary *into, struct range_summary other) {
    if (other.peak_at == SIZE_MAX)
        return;
    into->sum += other.sum;
    if (into->peak_at == SIZE_MAX || other.peak > into->peak ||
        (other.peak == into->peak && other.peak_at < into->peak_at)) {
        into->peak = other.peak;
        into->peak_at = other.peak_at;
    }
}

void range_summary_add(struct range_summary *summary, size_t item, double value) {
    join(summary, (struct range_summary){value, value, item});
}

static struct range_summary scan(const struct sequence *sequence, size_t first, size_t end) {
    struct range_summary summary = RANGE_SUMMARY_EMPTY;
    for (size_t item = first; item < end; item++)
        range_summary_add(&summary, item, sequence->value(sequence->context, item));
    return summary;
}

static struct range_summary *build_tree(const struct sequence *sequence, size_t blocks) {
    struct range_summary *tree = NEW_ARRAY(struct range_summary, 2 * blocks);
    for (size_t block = 0; block < blocks; block++)
        tree[blocks + block] = scan(sequence, block * BLOCK, (block + 1) * BLOCK);
    for (size_t node = blocks - 1; node > 0; node--) {
        tree[node] = tree[2 * node];
        join(&tree[node], tree[2 * node + 1]);
    }
    return tree;
}

struct range_summary range_summary_of(struct range_index *index, const struct sequence *sequence,
                                      struct index_range range) {
    size_t low = (range.first + BLOCK - 1) / BLOCK, high = range.end / BLOCK,
           blocks = sequence->count / BLOCK;
    if (low >= high)
        return scan(sequence, range.first, range.end);
    if (!index->tree)
        index->tree = build_tree(sequence, blocks);
    struct range_summary summary = scan(sequence, range.first, low * BLOCK);
    join(&summary, scan(sequence, high * BLOCK, range.end));
    for (low += blocks, high += blocks; low < high; low /= 2, high /= 2) {
        if (low % 2)
            join(&summary, index->tree[low++]);
        if (high % 2)
            join(&summary, index->tree[--high]);
    }
    return summary;
}

void range_index_free(struct range_index *index) {
    free(index->tree);
    index->tree = NULL;
}
