#include "prowl/read/samples/lost_stacks.h"

static bool is_lost(const struct profile *profile, uint32_t node) {
    if (node == STACK_ROOT || profile->stacks.nodes.items[node].parent != STACK_ROOT)
        return false;
    const struct function *function = &profile->functions.items[stacks_function(&profile->stacks, node)];
    return function->kind == FUNCTION_UNRESOLVED && !function->object;
}

static uint32_t copy_innermost(struct profile *profile, const struct profile *flat, uint32_t node) {
    const struct frame *frame = &flat->stacks.frames.items[flat->stacks.nodes.items[node].frame];
    struct function function = flat->functions.items[frame->function];
    function.name = profile_intern(profile, strings_span(&flat->strings, function.name));
    function.object = profile_intern(profile, strings_span(&flat->strings, function.object));
    struct frame copy = {.function = profile_function(profile, function), .address = frame->address};
    return stacks_push(&profile->stacks, STACK_ROOT, stacks_frame(&profile->stacks, copy));
}

static void mend_series(struct profile *profile, struct series *series, const struct profile *flat,
                        const struct series *innermost) {
    for (size_t i = 0; i < series->samples.count && series->samples.count == innermost->samples.count; i++) {
        struct sample *sample = &series->samples.items[i];
        const struct sample *same = &innermost->samples.items[i];
        if (is_lost(profile, sample->node) && same->time == sample->time && same->node != STACK_ROOT)
            sample->node = copy_innermost(profile, flat, same->node);
    }
}

void lost_stacks_mend(struct profile *profile, size_t first_part, const struct profile *flat) {
    for (size_t id = 0; id < MIN(profile->parts.count - first_part, flat->parts.count); id++) {
        const struct part *part = &profile->parts.items[first_part + id], *same = &flat->parts.items[id];
        for (size_t i = 0; part->tid == same->tid && i < MIN(part->series.count, same->series.count); i++)
            mend_series(profile, &part->series.items[i], flat, &same->series.items[i]);
    }
}
