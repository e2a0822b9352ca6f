#include "prowl/model/counterparts.h"

#include "prowl/base/sort.h"
#include "prowl/model/names.h"

// Pairing within a group is quadratic; larger groups of namesakes stay unmatched.
enum { LARGEST_GROUP = 64 };

// What must agree besides the name, from the strictest round to the loosest.
static const struct round {
    bool file, object, line;
} rounds[] = {
    {true, true, true}, {true, false, true}, {true, true, false}, {true, false, false}, {false, true, false}};

struct candidate {
    int64_t key;
    uint32_t function;
    uint32_t namesakes, rank;
};

struct matcher {
    const struct profile *profile;
    uint32_t *counterpart;
    bool *matched;
};

static struct span string_of(const struct matcher *matcher, string_id id) {
    return strings_span(&matcher->profile->strings, id);
}

static bool is_own(const struct matcher *matcher, uint32_t function) {
    return function < matcher->profile->in_baseline.count;
}

// Leaves out what a rebuild changes: a hash, a directory as in "require::/srv/a.php", perhaps a line.
static uint64_t hash_name(struct span name, bool drop_line) {
    name = name_without_hash(name);
    const char *location = drop_line && span_ends_with(name, ")") ? span_find_last(name, '(') : NULL;
    if (location) {
        struct span rest = span_between(location, span_end(name));
        name = span_between(name.data, span_end(span_take_until(&rest, ':')));
    }
    const char *directory = memchr(name.data, '/', name.length);
    if (!directory || directory == name.data || directory[-1] != ':')
        return hash_span(name);
    return hash_mix(hash_span(span_between(name.data, directory)), hash_span(span_basename(name)));
}

static int64_t key_of(const struct matcher *matcher, const struct function *function, struct round round) {
    uint64_t key = hash_name(string_of(matcher, function->name), function->line && !round.line);
    key = hash_mix(key, function->inlined);
    key = hash_mix(key, round.file ? hash_span(span_basename(string_of(matcher, function->file))) : 0);
    key = hash_mix(key, round.object ? hash_span(span_basename(string_of(matcher, function->object))) : 0);
    return (int64_t)hash_mix(key, round.line ? id_pair(function->line, function->column) : 0);
}

// Counts each candidate's namesakes on its side and in its file, and those above it.
static void rank_group(const struct matcher *matcher, struct candidate *group, size_t count) {
    const struct function *functions = matcher->profile->functions.items;
    for (struct candidate *one = group; one < group + count; one++) {
        for (const struct candidate *other = group; other < group + count; other++) {
            const struct function *a = &functions[one->function], *b = &functions[other->function];
            if (a->file != b->file || is_own(matcher, one->function) != is_own(matcher, other->function))
                continue;
            one->namesakes++;
            one->rank += id_pair(b->line, b->column) < id_pair(a->line, a->column);
        }
    }
}

// A longer common path counts most, then a nearer place. An edit shifts lines but keeps their order, so that
// is the better guide where no namesake has come or gone.
static int64_t likeness(const struct matcher *matcher, const struct candidate *first,
                        const struct candidate *second) {
    const struct function *a = &matcher->profile->functions.items[first->function],
                          *b = &matcher->profile->functions.items[second->function];
    size_t common = span_common_ending(string_of(matcher, a->file), string_of(matcher, b->file)) +
                    span_common_ending(string_of(matcher, a->object), string_of(matcher, b->object));
    // Overloads have one name once they are demangled.
    common += a->mangled && a->mangled == b->mangled;
    int64_t distance = first->namesakes == second->namesakes ? (int64_t)first->rank - second->rank
                                                             : (int64_t)a->line - b->line;
    return ((int64_t)common << 32) - MAX(distance, -distance);
}

// The candidate on the other side that is more like `one` than any other, or NULL.
static const struct candidate *likest(const struct matcher *matcher, const struct candidate *one,
                                      const struct candidate *group, size_t count) {
    const struct candidate *best = NULL;
    int64_t most = INT64_MIN;
    for (const struct candidate *other = group; other < group + count; other++) {
        if (is_own(matcher, other->function) == is_own(matcher, one->function))
            continue;
        int64_t score = likeness(matcher, one, other);
        if (score >= most)
            best = score > most ? other : NULL;
        most = MAX(most, score);
    }
    return best;
}

static void pair_group(struct matcher *matcher, struct candidate *group, size_t count) {
    if (count > LARGEST_GROUP)
        return;
    rank_group(matcher, group, count);
    for (const struct candidate *own = group; own < group + count; own++) {
        const struct candidate *base =
            is_own(matcher, own->function) ? likest(matcher, own, group, count) : NULL;
        if (base && likest(matcher, base, group, count) == own) {
            matcher->counterpart[base->function] = own->function;
            matcher->matched[base->function] = matcher->matched[own->function] = true;
        }
    }
}

// False once one side has no function left.
static bool run_round(struct matcher *matcher, struct round round) {
    VEC(struct candidate) candidates = {0};
    for (uint32_t id = FUNCTION_HIDDEN + 1; id < matcher->profile->functions.count; id++)
        if (!matcher->matched[id])
            VEC_PUSH(&candidates,
                     (struct candidate){key_of(matcher, &matcher->profile->functions.items[id], round),
                                        .function = id});
    bool both_sides = candidates.count && is_own(matcher, candidates.items[0].function) &&
                      !is_own(matcher, VEC_LAST(&candidates)->function);
    VEC_SORT_BY(&candidates, struct candidate, key);
    for (size_t first = 0, end; first < candidates.count; first = end) {
        for (end = first; end < candidates.count && candidates.items[end].key == candidates.items[first].key;)
            end++;
        pair_group(matcher, candidates.items + first, end - first);
    }
    VEC_FREE(&candidates);
    return both_sides;
}

static bool is_mangled_rust(struct span name) {
    enum { HASH_BYTES = sizeof "17h0123456789abcdefE" - 1 };
    const char *suffix = span_find(name, ".llvm.");
    name = suffix ? span_between(name.data, suffix) : name;
    return span_starts_with(name, "_R") ||
           (name.length > HASH_BYTES && span_ends_with(name, "E") &&
            span_starts_with(span_from(name, name.length - HASH_BYTES), "17h"));
}

// Instances of one Rust function differ only in their hashes, so each side's are compared as one.
static void merge_instances(struct matcher *matcher) {
    struct id_map instances = {0};
    id_vec first = {0};
    for (uint32_t id = FUNCTION_HIDDEN + 1; id < matcher->profile->functions.count; id++) {
        const struct function *function = &matcher->profile->functions.items[id];
        struct span name = string_of(matcher, function->name), stem = name_without_hash(name);
        if (stem.length == name.length && !is_mangled_rust(string_of(matcher, function->mangled)))
            continue;
        uint32_t group = id_map_intern(&instances, hash_mix(hash_span(stem) + function->inlined,
                                                            id_pair(function->file, function->object)));
        if (group >= first.count) {
            VEC_PUSH(&first, id);
            continue;
        }
        uint32_t head = matcher->counterpart[id] = first.items[group];
        matcher->matched[head] |= matcher->matched[id] || is_own(matcher, head) != is_own(matcher, id);
        matcher->matched[id] = true;
    }
    id_map_free(&instances);
    VEC_FREE(&first);
}

uint32_t *counterparts_match(const struct profile *profile) {
    size_t count = profile->functions.count;
    struct matcher matcher = {profile, alloc_ids(count), NEW_ARRAY(bool, count)};
    for (uint32_t id = 0; id < count; id++) {
        matcher.counterpart[id] = id;
        matcher.matched[id] = is_own(&matcher, id) && profile->in_baseline.items[id];
    }
    merge_instances(&matcher);
    for (size_t round = 0; round < COUNT_OF(rounds) && run_round(&matcher, rounds[round]); round++)
        continue;
    for (uint32_t id = 0; id < count; id++)
        matcher.counterpart[id] = matcher.counterpart[matcher.counterpart[id]];
    free(matcher.matched);
    return matcher.counterpart;
}
