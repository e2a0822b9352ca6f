#include "prowl/model/time/durations.h"

#include "prowl/base/sort.h"
#include "prowl/model/costs/walk.h"

typedef void call_visitor(const struct timed_call *call, void *context);

bool costs_have_ranges(const struct costs *costs) {
    VEC_EACH (const uint32_t, part, &costs->parts)
        if (ranges_count(&costs->profile->parts.items[*part], costs->event))
            return true;
    return false;
}

static void visit_calls(const struct costs *costs, uint32_t wanted, call_visitor *visit, void *context) {
    struct walk walk = walk_of(costs);
    for (walk.kind = WALK_RANGES; walk_next(&walk);) {
        uint32_t function = costs_shown_as(costs, stacks_function(&costs->profile->stacks, walk.node));
        if (function != NO_ID && (wanted == NO_ID || function == wanted) && costs->node_calls[walk.node])
            visit(&(struct timed_call){function, walk.track, slice_clip(walk.range, walk.window)}, context);
    }
}

static int64_t length_of(const struct timed_call *call) {
    return call->time.to - call->time.from;
}

// The lengths of one function's calls.
struct tally {
    VEC(int64_t) lengths;
    int64_t longest, longest_start;
};

static void tally_call(const struct timed_call *call, void *context) {
    struct tally *tally = context;
    if (!tally->lengths.count || length_of(call) > tally->longest) {
        tally->longest = length_of(call);
        tally->longest_start = call->time.from;
    }
    VEC_PUSH(&tally->lengths, length_of(call));
}

static void tally_by_function(const struct timed_call *call, void *tallies) {
    tally_call(call, (struct tally *)tallies + call->function);
}

// Quotients and remainders are summed apart, because the plain sum may not fit.
static int64_t mean_of(const int64_t *values, int64_t count) {
    int64_t mean = 0, remainder = 0;
    for (int64_t i = 0; i < count; i++) {
        mean += values[i] / count;
        remainder += values[i] % count;
    }
    return mean + remainder / count;
}

static struct durations finish_tally(struct tally *tally) {
    size_t count = tally->lengths.count;
    if (!count)
        return (struct durations){0};
    int64_t *lengths = tally->lengths.items;
    sort_by_key(lengths, count, sizeof *lengths, 0);
    int64_t below = lengths[(count - 1) / 2], above = lengths[count / 2];
    struct durations durations = {.count = count,
                                  .minimum = lengths[0],
                                  .median = below + (above - below) / 2,
                                  .mean = mean_of(lengths, (int64_t)count),
                                  .maximum = tally->longest,
                                  .longest_start = tally->longest_start};
    VEC_FREE(&tally->lengths);
    return durations;
}

struct durations durations_of(const struct costs *costs, uint32_t function) {
    struct tally tally = {0};
    visit_calls(costs, function, tally_call, &tally);
    return finish_tally(&tally);
}

struct durations *durations_of_all(const struct costs *costs) {
    size_t count = costs->profile->functions.count;
    struct tally *tallies = NEW_ARRAY(struct tally, count);
    visit_calls(costs, NO_ID, tally_by_function, tallies);
    struct durations *durations = NEW_ARRAY(struct durations, count);
    for (size_t function = 0; function < count; function++)
        durations[function] = finish_tally(&tallies[function]);
    free(tallies);
    return durations;
}

struct ranking {
    struct timed_call *calls;
    size_t count, room;
};

static void rank_call(const struct timed_call *call, void *context) {
    struct ranking *ranking = context;
    size_t place = ranking->count;
    while (place > 0 && length_of(&ranking->calls[place - 1]) < length_of(call))
        place--;
    if (place == ranking->room)
        return;
    ranking->count = MIN(ranking->count + 1, ranking->room);
    memmove(&ranking->calls[place + 1], &ranking->calls[place], (ranking->count - 1 - place) * sizeof *call);
    ranking->calls[place] = *call;
}

size_t longest_calls(const struct costs *costs, uint32_t function, struct timed_call *calls, size_t room) {
    struct ranking ranking = {.calls = calls, .room = room};
    visit_calls(costs, function, rank_call, &ranking);
    return ranking.count;
}
