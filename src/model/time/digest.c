// The index is a segment tree over blocks of items: with N blocks, block B is node N + B, and node I joins
// nodes 2I and 2I + 1.
#include "prowl/model/time/digest.h"

#include "prowl/base/alloc.h"

#include <stdlib.h>

enum { BLOCK = 32 };

static void join(struct digest *into, struct digest other) {
    if (other.peak_at == SIZE_MAX)
        return;
    into->sum += other.sum;
    if (into->peak_at == SIZE_MAX || other.peak > into->peak ||
        (other.peak == into->peak && other.peak_at < into->peak_at)) {
        into->peak = other.peak;
        into->peak_at = other.peak_at;
    }
}

void digest_add(struct digest *digest, size_t item, double value) {
    join(digest, (struct digest){value, value, item});
}

static struct digest scan(const struct sequence *sequence, size_t first, size_t end) {
    struct digest digest = DIGEST_EMPTY;
    for (size_t item = first; item < end; item++)
        digest_add(&digest, item, sequence->value(sequence->context, item));
    return digest;
}

static struct digest *build_tree(const struct sequence *sequence, size_t blocks) {
    struct digest *tree = NEW_ARRAY(struct digest, 2 * blocks);
    for (size_t block = 0; block < blocks; block++)
        tree[blocks + block] = scan(sequence, block * BLOCK, (block + 1) * BLOCK);
    for (size_t node = blocks - 1; node > 0; node--) {
        tree[node] = tree[2 * node];
        join(&tree[node], tree[2 * node + 1]);
    }
    return tree;
}

struct digest digest_of(struct digest_index *index, const struct sequence *sequence,
                        struct index_range range) {
    size_t low = (range.first + BLOCK - 1) / BLOCK, high = range.end / BLOCK,
           blocks = sequence->count / BLOCK;
    if (low >= high)
        return scan(sequence, range.first, range.end);
    if (!index->tree)
        index->tree = build_tree(sequence, blocks);
    struct digest digest = scan(sequence, range.first, low * BLOCK);
    join(&digest, scan(sequence, high * BLOCK, range.end));
    for (low += blocks, high += blocks; low < high; low /= 2, high /= 2) {
        if (low % 2)
            join(&digest, index->tree[low++]);
        if (high % 2)
            join(&digest, index->tree[--high]);
    }
    return digest;
}

void digest_index_free(struct digest_index *index) {
    free(index->tree);
    index->tree = NULL;
}
