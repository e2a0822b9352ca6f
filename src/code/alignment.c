// The shortest edit script, by Myers's greedy algorithm.
#include "prowl/code/alignment.h"

// Memory grows with the square of this.
enum { MOST_EDITS = 3000 };

struct versions {
    const struct source *before, *after;
    // After `edits` edits, of which `added` add a line: how many lines of `before` have been passed.
    id_vec reached;
};

static uint32_t reached(const struct versions *versions, size_t edits, size_t added) {
    return versions->reached.items[edits * (edits + 1) / 2 + added];
}

static bool last_edit_adds(const struct versions *versions, size_t edits, size_t added) {
    return added == edits ||
           (added && reached(versions, edits - 1, added - 1) > reached(versions, edits - 1, added));
}

// Where the run of equal lines after the last edit starts.
static size_t run_start(const struct versions *versions, size_t edits, size_t added) {
    if (!edits)
        return 0;
    return last_edit_adds(versions, edits, added) ? reached(versions, edits - 1, added - 1)
                                                  : reached(versions, edits - 1, added) + 1;
}

// True if that reaches the end of both.
static bool extend(struct versions *versions, size_t edits, size_t added) {
    const struct source *before = versions->before, *after = versions->after;
    size_t old = run_start(versions, edits, added), new = old + 2 * added - edits;
    for (; old < before->lines.count && new < after->lines.count; old++, new ++)
        if (!span_equals(span_trim(before->lines.items[old]), span_trim(after->lines.items[new])))
            break;
    VEC_PUSH(&versions->reached, (uint32_t)old);
    return old == before->lines.count && new == after->lines.count;
}

static id_vec trace_back(const struct versions *versions, size_t edits, size_t added) {
    id_vec lines = {0};
    VEC_RESIZE(&lines, versions->before->lines.count);
    for (;; edits--) {
        for (size_t old = run_start(versions, edits, added); old < reached(versions, edits, added); old++)
            lines.items[old] = (uint32_t)(old + 2 * added - edits + 1);
        if (!edits)
            return lines;
        added -= last_edit_adds(versions, edits, added);
    }
}

static void pair_replaced(id_vec *lines, size_t new_count) {
    uint32_t previous = 0;
    for (size_t first = 0, end; first < lines->count; first = end + 1) {
        for (end = first; end < lines->count && !lines->items[end];)
            end++;
        uint32_t next = end < lines->count ? lines->items[end] : (uint32_t)new_count + 1;
        for (size_t old = first; old < end && previous + 1 < next; old++)
            lines->items[old] = ++previous;
        previous = next;
    }
}

id_vec align_lines(const struct source *before, const struct source *after) {
    struct versions versions = {.before = before, .after = after};
    id_vec lines = {0};
    for (size_t edits = 0; edits <= MOST_EDITS && !lines.items; edits++)
        for (size_t added = 0; added <= edits && !lines.items; added++)
            if (extend(&versions, edits, added))
                lines = trace_back(&versions, edits, added);
    pair_replaced(&lines, after->lines.count);
    VEC_FREE(&versions.reached);
    return lines;
}
