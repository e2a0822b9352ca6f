#include "prowl/model/nesting.h"

#include "prowl/base/limits.h"
#include "prowl/base/sort.h"

// An open range is always the last slice of its lane.
static struct slice *innermost(const struct nester *nester) {
    return VEC_LAST(&nester->profile->tracks.items[nester->track].lanes.items[nester->depth - 1]);
}

bool nester_open(struct nester *nester, int64_t time, uint32_t frame, uint32_t detail) {
    if (nester->depth >= LIMIT_STACK_DEPTH)
        return false;
    uint32_t parent = nester->depth ? innermost(nester)->label : STACK_ROOT;
    struct slice slice = {time, time, stacks_push(&nester->profile->stacks, parent, frame), detail};
    track_add(&nester->profile->tracks.items[nester->track], nester->depth++, slice);
    return true;
}

bool nester_close(struct nester *nester, int64_t time) {
    if (!nester->depth)
        return false;
    innermost(nester)->end = time;
    nester->depth--;
    return true;
}

static int compare_ranges(const void *first, const void *second, void *unused) {
    (void)unused;
    const struct slice *a = first, *b = second;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(b->end, a->end);
}

bool nest_ranges(struct profile *profile, uint32_t track, slice_vec *ranges, size_t *cut) {
    VEC_SORT(ranges, compare_ranges, NULL);
    struct nester nester = {.profile = profile, .track = track};
    bool fits = true;
    for (size_t i = 0; fits && i < ranges->count; i++) {
        struct slice range = ranges->items[i];
        while (nester.depth && innermost(&nester)->end <= range.start)
            nester.depth--;
        if (nester.depth && range.end > innermost(&nester)->end) {
            range.end = innermost(&nester)->end;
            ++*cut;
        }
        fits = nester_open(&nester, range.start, range.label, range.detail);
        if (fits)
            innermost(&nester)->end = range.end;
    }
    VEC_FREE(ranges);
    return fits;
}
