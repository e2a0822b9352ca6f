#include "prowl/read/heap/heaptrack_stacks.h"

#include "prowl/read/heap/timed_heap.h"

bool heaptrack_take_number(struct span *fields, uint64_t most, uint64_t *number) {
    struct span word = span_take_word(fields);
    bool fits = span_take_hex(&word, number) && !word.length && *number <= most;
    *number = fits ? *number : 0;
    return fits;
}

static bool take_string(const struct heaptrack_stacks *stacks, struct span *fields, string_id *string) {
    uint64_t number;
    bool known = heaptrack_take_number(fields, stacks->strings.count, &number);
    *string = number ? stacks->strings.items[number - 1] : 0;
    return known;
}

bool heaptrack_add_address(struct heaptrack_stacks *stacks, struct span fields) {
    struct named_scope scope = {0};
    uint64_t address, line = 0;
    bool whole =
        heaptrack_take_number(&fields, UINT64_MAX, &address) && take_string(stacks, &fields, &scope.object);
    do {
        whole = whole && (!fields.length || take_string(stacks, &fields, &scope.name));
        scope.file = 0;
        // A line is written as a signed int, and may be -1.
        whole = whole && (!fields.length || (take_string(stacks, &fields, &scope.file) &&
                                             heaptrack_take_number(&fields, UINT64_MAX, &line)));
        scope.line = scope.file && line <= INT32_MAX ? (uint32_t)line : 0;
        VEC_PUSH(&stacks->scopes, scope);
    } while (whole && fields.length);
    VEC_PUSH(&stacks->scope_ends, (uint32_t)stacks->scopes.count);
    return whole;
}

bool heaptrack_add_trace(struct heaptrack_stacks *stacks, struct span fields) {
    uint64_t address, parent;
    bool whole = heaptrack_take_number(&fields, stacks->scope_ends.count, &address);
    whole &= heaptrack_take_number(&fields, stacks->traces.count, &parent);
    VEC_PUSH(&stacks->traces, (struct heaptrack_trace){(uint32_t)address, (uint32_t)parent});
    return whole;
}

static bool starts_stack(struct span name) {
    return span_is(name, "main") || span_is(name, "__libc_start_main") ||
           span_is(name, "__static_initialization_and_destruction_0");
}

static bool is_plain_new(struct span name) {
    if (!span_skip(&name, "operator new"))
        return false;
    span_skip(&name, "[]");
    return span_is(name, "(unsigned long)") || span_is(name, "(unsigned int)");
}

// A trace's stack, and the same without the calls of operator new at its end.
struct built_trace {
    uint32_t node, caller, depth;
};

static struct built_trace extend(const struct heaptrack_stacks *stacks, const uint32_t *frames,
                                 struct built_trace built, uint32_t address) {
    struct profile *profile = stacks->sampling->reader->profile;
    uint32_t first = address > 1 ? stacks->scope_ends.items[address - 2] : 0;
    for (uint32_t i = address ? stacks->scope_ends.items[address - 1] : 0; i-- > first; built.depth++) {
        struct span name = strings_span(&profile->strings, stacks->scopes.items[i].name);
        built.node = stacks_push(&profile->stacks, starts_stack(name) ? STACK_ROOT : built.node, frames[i]);
        built.caller = is_plain_new(name) ? built.caller : built.node;
    }
    return built;
}

void heaptrack_stacks_finish(struct heaptrack_stacks *stacks, id_vec *traces) {
    struct reader *reader = stacks->sampling->reader;
    uint32_t *frames = sampling_scope_frames(reader->profile, stacks->scopes.items, stacks->scopes.count);
    struct built_trace *built = NEW_ARRAY(struct built_trace, stacks->traces.count + 1);
    uint64_t frame_count = 0;
    for (size_t i = 0; i < stacks->traces.count && !reader->refused; i++) {
        built[i + 1] =
            extend(stacks, frames, built[stacks->traces.items[i].parent], stacks->traces.items[i].address);
        frame_count += built[i + 1].depth - built[stacks->traces.items[i].parent].depth;
        timed_heap_allows_frames(reader, frame_count, stacks->traces.count);
        reader_allows_depth(reader, built[i + 1].depth, 0);
    }
    VEC_EACH (uint32_t, trace, traces)
        *trace = built[*trace].caller ? built[*trace].caller : sampling_stack(stacks->sampling, NULL, 0);
    free(built);
    free(frames);
    VEC_FREE(&stacks->strings);
    VEC_FREE(&stacks->scopes);
    VEC_FREE(&stacks->scope_ends);
    VEC_FREE(&stacks->traces);
}
