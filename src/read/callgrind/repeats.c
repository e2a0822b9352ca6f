#include "prowl/read/callgrind/repeats.h"

enum { RECORD_LINES = 4, FIRST_SLOTS = 256 };

void repeats_begin(struct repeats *repeats, struct span text) {
    struct record_adder *adder = &repeats->adder;
    adder->text = text.data;
    adder->offsets = VEC_RESERVE(&repeats->offsets, text.length / 2 + VECTOR_PADDING);
    adder->offsets_end = adder->offsets + vector_best()->find_numbered_lines(text, repeats->offsets.items);
}

static void grow(struct record_adder *adder) {
    uint32_t old_slots = adder->heads ? adder->mask + 1 : 0, slots = MAX(2 * old_slots, FIRST_SLOTS);
    struct known_head *heads = memset(alloc_block(slots * sizeof *heads), 0, slots * sizeof *heads);
    for (uint32_t old = 0; old < old_slots; old++) {
        if (!adder->heads[old].length)
            continue;
        uint32_t slot = adder->heads[old].hash;
        while (heads[slot %= slots].length)
            slot++;
        heads[slot] = adder->heads[old];
    }
    free(adder->heads);
    adder->heads = heads;
    adder->mask = slots - 1;
}

struct repeated repeats_take(struct repeats *repeats, struct sums *sums, const char *record,
                             uint32_t function) {
    struct record_adder *adder = &repeats->adder;
    if (repeats->head_count >= (size_t)adder->mask / 8 * 5)
        grow(adder);
    while (adder->offsets != adder->offsets_end && adder->text + *adder->offsets < record)
        adder->offsets++;
    const uint32_t *first = adder->offsets;
    adder->numbers = (uint32_t)sums->event_count;
    adder->rows = sums->values.items;
    adder->added = sums->added.items;
    adder->record = record;
    adder->scope = function;
    adder->last = adder->last_opener = adder->unknown = NULL;
    vector_best()->add_records(adder);
    return (struct repeated){adder->record, (uint32_t)(adder->offsets - first) * RECORD_LINES,
                             adder->last_opener ? adder->last_opener->row : NO_ID,
                             adder->last ? adder->last->row : NO_ID};
}

// Whether its meaning is all in its own text and the function in force.
static bool is_self_contained(struct span head) {
    struct span first = span_take_line(&head), second = span_take_line(&head), third = span_take_line(&head);
    bool is_block = !first.length && span_starts_with(second, "fl=") && span_starts_with(third, "fn=");
    bool is_call = span_starts_with(first, "cfl=") && span_starts_with(second, "cfn=") &&
                   span_starts_with(third, "calls=1 ");
    return (is_block || is_call) && head.length && is_digit(*head.data) && span_ends_with(head, " ");
}

void repeats_learn(struct repeats *repeats, const struct sums *sums, uint32_t site) {
    const struct record_adder *adder = &repeats->adder;
    if (!adder->unknown || !is_self_contained((struct span){adder->record, adder->unknown_length}))
        return;
    adder->unknown->scope = sums->sites.items[site].names.function;
    adder->unknown->row = site;
    adder->unknown->length = adder->unknown_length;
    repeats->head_count++;
}

void repeats_forget(struct repeats *repeats) {
    free(repeats->adder.heads);
    repeats->adder = (struct record_adder){0};
    repeats->head_count = 0;
}

void repeats_free(struct repeats *repeats) {
    repeats_forget(repeats);
    VEC_FREE(&repeats->offsets);
}
