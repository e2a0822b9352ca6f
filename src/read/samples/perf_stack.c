#include "prowl/read/samples/perf_stack.h"

#include "prowl/read/samples/sampling.h"

enum { KNOWN_CHAINS = 1 << 18, LINES_PREFETCHED = 8 };

static bool parse_line(struct profile *profile, struct span text, struct stack_line *line) {
    struct perf_frame frame;
    struct perf_source source;
    bool is_frame = perf_frame_parse(text, &frame);
    if (!(is_frame && frame.has_object) && perf_source_parse(text, &source))
        *line = (struct stack_line){.is_source = true,
                                    .inlined = source.inlined,
                                    .name = profile_intern(profile, source.file),
                                    .number = source.line};
    else if (is_frame)
        *line = (struct stack_line){.has_object = frame.has_object,
                                    .inlined = frame.inlined,
                                    .address = frame.address,
                                    .object_offset = frame.object_offset,
                                    .name = profile_intern(profile, frame.symbol),
                                    .object = profile_intern(profile, frame.object)};
    else
        return false;
    return true;
}

uint32_t perf_stack_learn(struct perf_stack *stack, const struct scanned_line *scanned) {
    struct hash_probe probe = hash_index_probe(&stack->line_index, scanned->hash);
    for (uint32_t id; (id = hash_probe_next(&probe)) != NO_ID;)
        if (stack->lines.items[id].hash == scanned->hash)
            return id;
    struct stack_line line;
    if (!parse_line(stack->addresses.profile, scanned_text(scanned), &line))
        return NO_ID;
    line.hash = scanned->hash;
    line.frame = NO_ID;
    // Chains without objects were whole until now.
    if (line.has_object && !stack->has_objects && stack->chains)
        memset(stack->chains, 0, KNOWN_CHAINS * sizeof *stack->chains);
    stack->has_objects |= line.has_object;
    uint32_t id = (uint32_t)stack->lines.count;
    hash_index_add(&stack->line_index, line.hash, id);
    VEC_PUSH(&stack->lines, line);
    return id;
}

const struct scanned_line *perf_stack_recall(const struct perf_stack *stack, const struct scanned_line *first,
                                             struct known_chain *outer) {
    for (const struct scanned_line *line = first; stack->chains && line->chain_hash; line++) {
        const struct known_chain *known = &stack->chains[line->chain_hash % KNOWN_CHAINS];
        if (known->hash == line->chain_hash) {
            *outer = *known;
            return line;
        }
    }
    return NULL;
}

void perf_stack_prefetch(const struct perf_stack *stack, const struct scanned_line *first) {
    for (size_t i = 0; stack->chains && i < LINES_PREFETCHED && first[i].chain_hash; i++) {
        __builtin_prefetch(&stack->chains[first[i].chain_hash % KNOWN_CHAINS]);
        hash_index_prefetch(&stack->line_index, first[i].hash);
    }
}

static bool is_inlined(const struct perf_stack *stack, const struct stack_entry *entry) {
    const struct stack_line *lines = stack->lines.items;
    return !lines[entry->line].has_object &&
           (lines[entry->line].inlined || (entry->source != NO_ID && lines[entry->source].inlined));
}

bool perf_stack_is_whole(const struct perf_stack *stack) {
    if (!stack->has_objects)
        return true;
    VEC_EACH (const struct stack_entry, entry, &stack->entries)
        if (!stack->lines.items[entry->line].has_object && !is_inlined(stack, entry))
            return false;
    return !stack->outer.node || stack->lines.items[stack->outer.line].has_object;
}

static uint32_t make_frame(struct perf_stack *stack, const struct stack_entry *entry, string_id object,
                           bool is_chain) {
    struct profile *profile = stack->addresses.profile;
    const struct stack_line *line = &stack->lines.items[entry->line];
    struct frame frame = {.function = sampling_function(profile, line->name, object, 0),
                          .address = line->object_offset ? line->object_offset : line->address};
    if (entry->source != NO_ID) {
        frame.file = stack->lines.items[entry->source].name;
        frame.line = stack->lines.items[entry->source].number;
    }
    return line->object_offset ? stacks_frame(&profile->stacks, frame)
                               : perf_addresses_frame(&stack->addresses, frame, is_chain);
}

// `host` is the next outer frame that is not inlined, or NULL.
static uint32_t frame_of(struct perf_stack *stack, const struct stack_entry *entry,
                         const struct stack_line *host, bool is_chain) {
    struct stack_line *line = &stack->lines.items[entry->line];
    if (entry->source == NO_ID && !line->inlined) {
        if (line->frame == NO_ID)
            line->frame = make_frame(stack, entry, line->object, is_chain);
        return line->frame;
    }
    bool has_host = is_inlined(stack, entry) && host && host->address == line->address;
    string_id object = has_host ? host->object : line->object;
    uint32_t id = id_map_intern(&stack->contexts, hash_mix(line->hash, id_pair(entry->source, object)));
    if (id == stack->context_frames.count) {
        uint32_t frame = make_frame(stack, entry, object, is_chain);
        VEC_PUSH(&stack->context_frames, frame);
    }
    return stack->context_frames.items[id];
}

uint32_t perf_stack_node(struct perf_stack *stack, bool is_chain) {
    struct stacks *stacks = &stack->addresses.profile->stacks;
    size_t old_nodes = stacks->nodes.count;
    uint32_t node = stack->outer.node;
    const struct stack_line *host = node ? &stack->lines.items[stack->outer.line] : NULL;
    struct known_chain repeated = {0};
    for (size_t i = stack->entries.count; i-- > 0;) {
        const struct stack_entry *entry = &stack->entries.items[i];
        node = stacks_push(stacks, node, frame_of(stack, entry, host, is_chain));
        if (is_inlined(stack, entry))
            continue;
        host = &stack->lines.items[entry->line];
        // What has come twice is likely to come again; most whole chains come once.
        if (node < old_nodes)
            repeated = (struct known_chain){entry->chain_hash, node, entry->line};
    }
    if (repeated.hash) {
        if (!stack->chains)
            stack->chains = NEW_ARRAY(struct known_chain, KNOWN_CHAINS);
        stack->chains[repeated.hash % KNOWN_CHAINS] = repeated;
    }
    return node;
}

void perf_stack_finish(struct perf_stack *stack) {
    perf_addresses_finish(&stack->addresses);
    VEC_FREE(&stack->lines);
    hash_index_free(&stack->line_index);
    id_map_free(&stack->contexts);
    VEC_FREE(&stack->context_frames);
    free(stack->chains);
    VEC_FREE(&stack->entries);
}
