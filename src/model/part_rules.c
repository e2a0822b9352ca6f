#include "prowl/model/part_rules.h"

#include "prowl/base/alloc.h"

#include <inttypes.h>

static bool mark_rows(const struct profile *profile, struct span item, bool *marks, struct text *error) {
    int64_t count = (int64_t)profile->own_part_count, first = 1, last = count;
    struct span rest = item;
    if (!span_is(item, "all")) {
        bool valid = span_take_integer(&rest, &first);
        last = first;
        if (!valid || (rest.length && !(span_skip(&rest, "-") && span_to_integer(rest, &last))) ||
            first > last)
            return text_fail(error, "'%.*s' is not a part or a range of parts; write them as 1,3-4",
                             SPAN_QUOTE(item));
    }
    for (int64_t row = MAX(first, 1); row <= MIN(last, count); row++)
        marks[row - 1] = true;
    return (first >= 1 && last <= count) ||
           text_fail(error, "there is no part %" PRId64 "; the profile has %" PRId64,
                     first < 1 ? first : last, count);
}

// By its id, its whole name, or else a piece of that.
static bool mark_thread(const struct profile *profile, struct span item, bool *marks, struct text *error) {
    int64_t tid;
    bool by_id = span_to_integer(item, &tid), found = false;
    char *wanted = span_copy(item);
    for (int loosely = 0; loosely < 2 && !found && item.length; loosely++) {
        for (size_t id = 0; id < profile->own_part_count; id++) {
            const struct part *part = &profile->parts.items[id];
            const char *name = profile_string(profile, part->name);
            bool matches = by_id ? part->tid == tid : loosely ? !!strstr(name, wanted) : span_is(item, name);
            marks[id] |= matches;
            found |= matches;
        }
    }
    free(wanted);
    return found ||
           text_fail(error, "there is no thread %.*s; the parts report lists them", SPAN_QUOTE(item));
}

// Numbers the parts by keys that outlast a reload. Parts with the same ids are told apart by their order.
static struct id_map identify(const struct profile *profile) {
    struct id_map alike = {0}, parts = {0};
    id_vec repeats = {0};
    for (size_t id = 0; id < profile->own_part_count; id++) {
        const struct part *part = &profile->parts.items[id];
        uint64_t ids =
            hash_mix(hash_mix(hash_mix(0, (uint64_t)part->pid), (uint64_t)part->tid), (uint64_t)part->number);
        uint32_t kind = id_map_intern(&alike, ids);
        VEC_RESIZE(&repeats, alike.count);
        id_map_add(&parts, hash_mix(ids, repeats.items[kind]++));
    }
    id_map_free(&alike);
    VEC_FREE(&repeats);
    return parts;
}

static void mark_picked(const struct profile *profile, struct span keys, bool *marks) {
    struct id_map parts = identify(profile);
    for (uint64_t key; span_take_hex(&keys, &key); span_skip(&keys, ","))
        if (id_map_find(&parts, key) != NO_ID)
            marks[id_map_find(&parts, key)] = true;
    id_map_free(&parts);
}

bool part_rule_apply(const struct profile *profile, struct rule rule, bool *active, struct text *error) {
    bool *marks = NEW_ARRAY(bool, profile->own_part_count), valid = true;
    struct span rest = span_of(rule.text);
    if (rule.kind == RULE_PARTS || rule.kind == RULE_THREADS) {
        do
            valid &= (rule.kind == RULE_PARTS ? mark_rows : mark_thread)(
                profile, span_trim(span_take_until(&rest, ',')), marks, error);
        while (rest.length);
    } else {
        mark_picked(profile, rest, marks);
    }
    for (size_t part = 0; part < profile->own_part_count; part++)
        active[part] &= marks[part] != (rule.kind == RULE_ALL_PARTS_BUT);
    free(marks);
    return valid;
}

void choices_pick_parts(struct choices *choices, const struct profile *profile, const bool *active,
                        bool only) {
    struct id_map parts = identify(profile);
    struct text keys = {0};
    bool all = true;
    for (size_t part = 0; part < parts.count; part++) {
        all &= active[part];
        if (active[part] == only)
            text_addf(&keys, "%" PRIx64 ",", parts.keys[part]);
    }
    choices_drop(choices, RULE_PARTS, RULE_ALL_PARTS_BUT);
    if (!all)
        choices_add(choices, only ? RULE_ONLY_PARTS : RULE_ALL_PARTS_BUT, text_string(&keys));
    text_free(&keys);
    id_map_free(&parts);
}
