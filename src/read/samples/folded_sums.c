#include "prowl/read/samples/folded_sums.h"

#include "prowl/base/checked.h"
#include "prowl/base/sort.h"

#include <inttypes.h>
#include <stdio.h>

#define ONE INT64_C(1000000000000000000)
enum { FRACTION_DIGITS = 18 };
// The share of the total that may be in sums below one unit.
#define SMALL_SHARE 0.01
// Keeps the total, in the unit chosen, well within 64 bits.
#define LARGEST_SCALED_TOTAL 1e15

bool folded_count_parse(struct span word, struct folded_count *count) {
    *count = (struct folded_count){0};
    if (!word.length || !(is_digit(word.data[0]) || word.data[0] == '.'))
        return false;
    if (is_digit(word.data[0]) && !memchr(word.data, '.', word.length - 1))
        span_drop_suffix(&word, ".");
    if (span_to_integer(word, &count->whole))
        return true;
    int64_t unit = ONE, scaled;
    for (int digits = FRACTION_DIGITS; !span_take_scaled(&word, digits, &scaled); digits--, unit /= 10)
        if (!digits)
            return false;
    *count = (struct folded_count){scaled / unit, scaled % unit * (ONE / unit)};
    return !word.length;
}

// A sum that is full makes way for another, and costing reports that.
void folded_sums_add(struct folded_sums *sums, uint32_t node, struct folded_count count) {
    if (node >= sums->of_node.count)
        VEC_RESIZE(&sums->of_node, (size_t)node + 1);
    uint32_t *index = &sums->of_node.items[node];
    if (!*index || sums->list.items[*index - 1].count.whole >= INT64_MAX - 1 - count.whole) {
        VEC_PUSH(&sums->list, (struct folded_sum){.node = node});
        *index = (uint32_t)sums->list.count;
    }
    struct folded_count *sum = &sums->list.items[*index - 1].count;
    sum->fraction += count.fraction;
    sum->whole += count.whole + sum->fraction / ONE;
    sum->fraction %= ONE;
}

static bool is_too_coarse(const struct folded_sums *sums) {
    double total = 0, small = 0;
    VEC_EACH (const struct folded_sum, sum, &sums->list) {
        double value = (double)sum->count.whole + (double)sum->count.fraction / (double)ONE;
        total += value;
        small += sum->count.whole ? 0 : value;
    }
    return small > total * SMALL_SHARE && total < LARGEST_SCALED_TOTAL;
}

static bool has_fractions(const struct folded_sums *sums) {
    VEC_EACH (const struct folded_sum, sum, &sums->list)
        if (sum->count.fraction)
            return true;
    return false;
}

// Returns how many units make 1, which is at least `least`.
static int64_t refine_unit(struct folded_sums *sums, int64_t least, bool *overflow) {
    int64_t scale = 1;
    for (; scale < least || is_too_coarse(sums); scale *= 1000)
        VEC_EACH (struct folded_sum, sum, &sums->list)
            sum->count =
                (struct folded_count){saturated_sum(checked_multiply(sum->count.whole, 1000, overflow),
                                                    sum->count.fraction / (ONE / 1000)),
                                      sum->count.fraction % (ONE / 1000) * 1000};
    return scale;
}

// How many units make 1 in the files read so far.
static int64_t earlier_scale(const struct profile *profile) {
    uint32_t event = events_find(&profile->events, SPAN("samples"));
    struct span unit = span_of(event == NO_ID ? "" : profile->events.list.items[event].unit);
    int64_t scale;
    return span_skip(&unit, "1/") && span_to_integer(unit, &scale) ? scale : 1;
}

// Gives the earlier files a finer unit too, unless some are of another format.
static void rescale_earlier(struct profile *profile, int64_t factor, const char *unit, bool *overflow) {
    uint32_t event = events_find(&profile->events, SPAN("samples"));
    VEC_EACH (const struct recording, recording, &profile->recordings)
        if (event == NO_ID || recording->format != profile_recording(profile)->format)
            return;
    VEC_EACH (struct part, part, &profile->parts)
        VEC_EACH (struct series, series, &part->series)
            VEC_EACH (struct sample, sample, &series->samples)
                sample->weight = checked_multiply(sample->weight, factor, overflow);
    free(profile->events.list.items[event].unit);
    profile->events.list.items[event].unit = alloc_string(unit);
}

// The largest fractions round up, as many as all fractions add up to. Returns how many sums had one.
static size_t round_sums(struct folded_sums *sums) {
    size_t rounded = 0, carried = 0;
    int64_t left = ONE / 2;
    VEC_EACH (const struct folded_sum, sum, &sums->list) {
        rounded += sum->count.fraction > 0;
        left += sum->count.fraction;
        carried += left >= ONE;
        left %= ONE;
    }
    VEC_SORT_BY(&sums->list, struct folded_sum, count.fraction);
    for (size_t i = sums->list.count - carried; i < sums->list.count; i++)
        sums->list.items[i].count.whole++;
    return rounded;
}

// Files that are added up or compared share one unit, in which rounding hides no change.
static uint32_t add_event(struct reader *reader, struct folded_sums *sums) {
    int64_t earlier = earlier_scale(reader->profile);
    bool overflowed = false;
    int64_t scale = refine_unit(
        sums, MAX(earlier, reader->is_one_of_several && has_fractions(sums) ? 1000 : 1), &overflowed);
    char unit[sizeof "1/1000000000000000000"] = "";
    if (scale > 1)
        snprintf(unit, sizeof unit, "1/%" PRId64, scale);
    if (scale > earlier) {
        rescale_earlier(reader->profile, scale / earlier, unit, &overflowed);
        reader_note(reader, "its counts are fractions, so all are shown times %" PRId64, scale);
    }
    if (overflowed)
        reader_refuse(reader, 0,
                      "the counts of these files differ too much in size for one unit; open them apart");
    uint32_t event = reader_event(reader, SPAN("samples"), unit);
    if (event != NO_ID)
        reader->profile->events.list.items[event].counts_records |= scale > 1;
    return event;
}

uint32_t folded_sums_to_samples(const struct folded_sums *sums, struct reader *reader, uint32_t part) {
    struct folded_sums whole = {0};
    VEC_APPEND(&whole.list, sums->list.items, sums->list.count);
    uint32_t event = add_event(reader, &whole);
    size_t rounded = round_sums(&whole);
    if (rounded)
        reader_note(reader, "the sums of %zu of the stacks have a fraction, and were rounded", rounded);
    for (size_t i = 0; i < whole.list.count && !reader->refused; i++)
        profile_add_sample(
            reader->profile, part, event,
            (struct sample){.weight = whole.list.items[i].count.whole, .node = whole.list.items[i].node});
    if (!reader->refused)
        profile_suggest_event(reader->profile, event);
    folded_sums_free(&whole);
    return event;
}

void folded_sums_free(struct folded_sums *sums) {
    VEC_FREE(&sums->list);
    VEC_FREE(&sums->of_node);
}
