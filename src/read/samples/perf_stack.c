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

void perf_stack_forget_chains(struct perf_stack *stack) {
    free(stack->chains);
    stack->chains = NULL;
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
    if (line.has_object && !stack->has_objects)
        perf_stack_forget_chains(stack);
    stack->has_objects |= line.has_object;
    stack->has_other_lines |= !line.has_object;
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
    if (!stack->has_objects || !stack->has_other_lines)
        return true;
    VEC_EACH (const struct stack_entry, entry, &stack->entries)
        if (!stack->lines.items[entry->line].has_object && !is_inlined(stack, entry))
            return false;
    return !stack->outer.node || stack->lines.items[stack->outer.line].has_object;
}

static uint64_t address_of(const struct perf_stack *stack, const struct stack_entry *entry) {
    return stack->lines.items[entry->line].address;
}

static string_id object_of(const struct perf_stack *stack, const struct stack_entry *entry) {
    return entry->lent_object ? entry->lent_object : stack->lines.items[entry->line].object;
}

bool perf_stack_is_inlined_into(const struct perf_stack *stack, struct known_chain outer) {
    return stack->entries.count && is_inlined(stack, VEC_LAST(&stack->entries)) &&
           address_of(stack, VEC_LAST(&stack->entries)) == stack->lines.items[outer.line].address;
}

// The frames of one address are inlined ones, and then their host. But perf may print the innermost with the
// host's name and object, and the host as inlined; so any of them that has an object lends it to the others.
static void group_scopes(struct perf_stack *stack) {
    struct stack_entry *first = stack->entries.items;
    VEC_EACH (struct stack_entry, entry, &stack->entries) {
        bool inlined = is_inlined(stack, entry);
        bool is_outside = entry != first && address_of(stack, entry) == address_of(stack, entry - 1) &&
                          (is_inlined(stack, entry - 1) || (inlined && !entry[-1].inner_scopes));
        entry->inner_scopes = is_outside ? entry[-1].inner_scopes + 1 : 0;
        if (inlined && is_outside)
            entry->lent_object = object_of(stack, entry - 1);
        for (uint32_t i = 1; !inlined && i <= entry->inner_scopes; i++)
            if (!object_of(stack, entry - i))
                (entry - i)->lent_object = object_of(stack, entry);
    }
}

static uint32_t make_frame(struct perf_stack *stack, const struct stack_entry *entry, bool is_chain) {
    struct profile *profile = stack->addresses.profile;
    const struct stack_line *line = &stack->lines.items[entry->line];
    uint32_t function = sampling_function(profile, line->name, object_of(stack, entry), 0);
    if (profile->without_places)
        return stacks_frame(&profile->stacks, (struct frame){.function = function});
    struct frame frame = {function, .address = line->object_offset ? line->object_offset : line->address,
                          .inner_scopes = entry->inner_scopes};
    if (entry->source != NO_ID) {
        frame.file = stack->lines.items[entry->source].name;
        frame.line = stack->lines.items[entry->source].number;
    }
    return line->object_offset ? stacks_frame(&profile->stacks, frame)
                               : perf_addresses_frame(&stack->addresses, frame, is_chain);
}

static uint32_t frame_of(struct perf_stack *stack, const struct stack_entry *entry, bool is_chain) {
    struct stack_line *line = &stack->lines.items[entry->line];
    if (entry->source == NO_ID && !entry->inner_scopes && !entry->lent_object) {
        if (line->frame == NO_ID)
            line->frame = make_frame(stack, entry, is_chain);
        return line->frame;
    }
    uint64_t context =
        hash_mix(hash_mix(line->hash, entry->inner_scopes), id_pair(entry->source, entry->lent_object));
    uint32_t id = id_map_intern(&stack->contexts, context);
    if (id == stack->context_frames.count) {
        uint32_t frame = make_frame(stack, entry, is_chain);
        VEC_PUSH(&stack->context_frames, frame);
    }
    return stack->context_frames.items[id];
}

uint32_t perf_stack_node(struct perf_stack *stack, bool is_chain) {
    struct stacks *stacks = &stack->addresses.profile->stacks;
    size_t old_nodes = stacks->nodes.count;
    uint32_t node = stack->outer.node;
    struct known_chain repeated = {0};
    if (stack->has_other_lines)
        group_scopes(stack);
    for (size_t i = stack->entries.count; i-- > 0;) {
        const struct stack_entry *entry = &stack->entries.items[i];
        node = stacks_push(stacks, node, frame_of(stack, entry, is_chain));
        // What has come twice is likely to come again; most whole chains come once.
        if (node < old_nodes && !entry->inner_scopes && !is_inlined(stack, entry))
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
    perf_stack_forget_chains(stack);
    VEC_FREE(&stack->entries);
}
