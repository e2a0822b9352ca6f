#include "prowl/read/samples/perf_stack.h"

#include "prowl/read/samples/sampling.h"

// The tables outgrow the cache. Taking each step for all lines before the next lets their misses overlap.
void perf_stack_recall(const struct perf_stack *stack, const struct perf_scan *scan, id_vec *ids) {
    const struct strings *texts = &stack->texts;
    size_t count = scan->lines.count;
    VEC_RESIZE(ids, count);
    for (size_t i = 0; i < count; i++)
        hash_index_prefetch(&texts->index, scan->lines.items[i].hash);
    for (size_t i = 0; i < count; i++) {
        struct hash_probe probe = hash_index_probe(&texts->index, scan->lines.items[i].hash);
        uint32_t id = hash_probe_next(&probe);
        ids->items[i] = id == NO_ID ? 0 : id;
    }
    for (size_t i = 0; stack->lines.count && i < count; i++) {
        struct span text = strings_span(texts, ids->items[i]);
        __builtin_prefetch(text.data);
        __builtin_prefetch(span_end(text));
        __builtin_prefetch(&stack->lines.items[ids->items[i]]);
    }
    for (size_t i = 0; i < count; i++)
        if (!span_equals(strings_span(texts, ids->items[i]), scan->lines.items[i].text))
            ids->items[i] = 0;
}

uint32_t perf_stack_learn(struct perf_stack *stack, struct span text) {
    uint32_t id = strings_find(&stack->texts, text);
    if (id != NO_ID)
        return id;
    struct perf_frame frame;
    struct perf_source source;
    struct stack_line line = {.frame = NO_ID};
    bool is_frame = perf_frame_parse(text, &frame);
    if (!(is_frame && frame.has_object) && perf_source_parse(text, &source)) {
        line.is_source = true;
        line.inlined = source.inlined;
    } else if (is_frame) {
        line.address = frame.address;
        line.object = profile_intern(stack->addresses.profile, frame.object);
        line.has_object = frame.has_object;
        line.inlined = frame.inlined;
        stack->has_objects |= frame.has_object;
    } else {
        return 0;
    }
    id = strings_intern(&stack->texts, text);
    VEC_RESIZE(&stack->lines, id);
    VEC_PUSH(&stack->lines, line);
    return id;
}

static uint32_t make_frame(struct perf_stack *stack, struct stack_entry entry, string_id object,
                           bool is_chain) {
    struct profile *profile = stack->addresses.profile;
    struct perf_frame printed;
    perf_frame_parse(strings_span(&stack->texts, entry.line), &printed);
    struct frame frame = {.function =
                              sampling_function(profile, profile_intern(profile, printed.symbol), object, 0),
                          .address = printed.object_offset ? printed.object_offset : printed.address};
    struct perf_source source;
    if (perf_source_parse(strings_span(&stack->texts, entry.source), &source)) {
        frame.file = profile_intern(profile, source.file);
        frame.line = source.line;
    }
    return printed.object_offset ? stacks_frame(&profile->stacks, frame)
                                 : perf_addresses_frame(&stack->addresses, frame, is_chain);
}

bool perf_stack_resolve(struct perf_stack *stack, bool is_chain) {
    VEC_RESERVE(&stack->frames, stack->entries.count);
    stack->frames.count = stack->entries.count;
    const struct stack_line *host = NULL;
    for (size_t i = stack->entries.count; i-- > 0;) {
        struct stack_entry entry = stack->entries.items[i];
        struct stack_line *line = &stack->lines.items[entry.line];
        string_id object = line->object;
        if (line->has_object)
            host = line;
        else if (line->inlined || stack->lines.items[entry.source].inlined)
            object = host && host->address == line->address ? host->object : 0;
        else if (stack->has_objects)
            return false;
        if (line->frame == NO_ID || line->frame_source != entry.source || line->frame_object != object) {
            line->frame = make_frame(stack, entry, object, is_chain);
            line->frame_source = entry.source;
            line->frame_object = object;
        }
        stack->frames.items[i] = line->frame;
    }
    return true;
}

void perf_stack_finish(struct perf_stack *stack) {
    perf_addresses_finish(&stack->addresses);
    strings_free(&stack->texts);
    VEC_FREE(&stack->lines);
    VEC_FREE(&stack->entries);
    VEC_FREE(&stack->frames);
}
