#include "prowl/model/label_rules.h"

enum { MOST_KEYS = 32, KEYS_NAMED = 12 };

struct label_rule {
    struct span key, value;
    bool has_value, drops;
};

static struct label_rule parse_rule(const char *text) {
    struct label_rule rule = {.value = span_of(text), .has_value = strchr(text, '=') != NULL};
    rule.key = span_take_until(&rule.value, '=');
    rule.drops = rule.has_value && span_ends_with(rule.key, "!");
    rule.key.length -= rule.drops;
    return rule;
}

bool label_key_find(const struct profile *profile, struct span name, string_id *key, struct text *error) {
    const struct label_sets *sets = &profile->labels;
    *key = strings_find(&profile->strings, name);
    id_vec others = {0};
    bool found = false;
    for (uint32_t set = 0; set < label_sets_count(sets) && !found; set++) {
        for (size_t i = 0; i < label_set_size(sets, set); i++) {
            string_id own = label_set_at(sets, set, i).key;
            found |= own && own == *key;
            if (own && others.count < KEYS_NAMED && !id_vec_contains(&others, own))
                VEC_PUSH(&others, own);
        }
    }
    if (!found) {
        text_fail(error, "there is no label '%.*s'; this profile has%s", SPAN_QUOTE(name),
                  others.count ? "" : " none");
        VEC_EACH (const uint32_t, other, &others)
            text_addf(error, " %s", profile_string(profile, *other));
        text_add(error, others.count == KEYS_NAMED ? " and perhaps more" : "");
    }
    VEC_FREE(&others);
    return found;
}

key_mask label_filter_bit(const struct label_filter *filter, string_id key) {
    for (size_t i = 0; i < filter->keys.count; i++)
        if (filter->keys.items[i] == key)
            return (key_mask)1 << i;
    return 0;
}

bool label_filter_add(struct label_filter *filter, const struct profile *profile, const char *rule,
                      struct text *error) {
    struct label_rule parsed = parse_rule(rule);
    string_id key = strings_find(&profile->strings, parsed.key);
    if (!label_filter_bit(filter, key)) {
        if (!label_key_find(profile, parsed.key, &key, error))
            return false;
        if (filter->keys.count == MOST_KEYS)
            return text_fail(error, "labels are already picked by %d keys, which is the limit", MOST_KEYS);
        VEC_PUSH(&filter->keys, key);
    }
    key_mask bit = label_filter_bit(filter, key);
    uint64_t label = id_pair(key, strings_find(&profile->strings, parsed.value));
    filter->hash = hash_mix(filter->hash, hash_span(span_of(rule)));
    filter->required |= parsed.drops ? 0 : bit;
    if (parsed.drops)
        id_map_intern(&filter->dropped, label);
    else if (!parsed.has_value)
        filter->any |= bit;
    else if (id_map_intern(&filter->picked, label) == filter->picked_rules.count)
        VEC_PUSH(&filter->picked_rules, alloc_string(rule));
    return true;
}

bool label_filter_keeps(const struct label_filter *filter, struct label label) {
    uint64_t pair = id_pair(label.key, label.value);
    bool must_be_picked = filter->required & ~filter->any & label_filter_bit(filter, label.key);
    return id_map_find(&filter->dropped, pair) == NO_ID &&
           (!must_be_picked || id_map_find(&filter->picked, pair) != NO_ID);
}

// A key may have several values in one set, and passes if one does. Marks the picked labels that it sees.
static struct set_verdict judge(const struct label_filter *filter, const struct label_sets *sets,
                                uint32_t set, bool *seen) {
    key_mask has = 0, passes = 0;
    for (size_t i = 0; i < label_set_size(sets, set); i++) {
        struct label label = label_set_at(sets, set, i);
        key_mask bit = label_filter_bit(filter, label.key);
        if (!bit)
            continue;
        has |= bit;
        passes |= label_filter_keeps(filter, label) ? bit : 0;
        uint32_t picked = id_map_find(&filter->picked, id_pair(label.key, label.value));
        if (picked != NO_ID)
            seen[picked] = true;
    }
    return (struct set_verdict){has, has & ~passes};
}

void label_filter_finish(struct label_filter *filter, const struct profile *profile) {
    bool *seen = NEW_ARRAY(bool, filter->picked.count);
    for (uint32_t set = 0; filter->keys.count && set < label_sets_count(&profile->labels); set++)
        VEC_PUSH(&filter->verdicts, judge(filter, &profile->labels, set, seen));
    for (size_t i = 0; i < filter->picked.count; i++)
        if (!seen[i])
            text_fail(&filter->warning,
                      "nothing carries the label %s; the labels report lists those there are",
                      filter->picked_rules.items[i]);
    free(seen);
}

void label_filter_free(struct label_filter *filter) {
    VEC_FREE(&filter->keys);
    id_map_free(&filter->picked);
    id_map_free(&filter->dropped);
    string_vec_free(&filter->picked_rules);
    VEC_FREE(&filter->verdicts);
    text_free(&filter->warning);
}

void choices_pick_label(struct choices *choices, const char *key, const char *value, enum label_pick pick) {
    size_t picks = 0;
    bool any = false, was_picked = false, was_dropped = false;
    for (size_t at = choices->rules.count; at-- > 0;) {
        struct label_rule rule = parse_rule(choices->rules.items[at].text);
        if (choices->rules.items[at].kind != RULE_LABEL || !span_is(rule.key, key))
            continue;
        bool same = rule.has_value && span_is(rule.value, value);
        any |= !rule.has_value;
        picks += rule.has_value && !rule.drops;
        was_picked |= same && !rule.drops;
        was_dropped |= same && rule.drops;
        if (same || pick != LABEL_TOGGLE)
            choices_drop_at(choices, at);
    }
    // The last picked value takes the key's rule with it.
    bool by_picks = picks && !any;
    bool adds = pick == LABEL_ONLY || (pick == LABEL_TOGGLE && !(by_picks ? was_picked : was_dropped));
    struct text rule = {0};
    text_addf(&rule, "%s%s=%s", key, pick == LABEL_ONLY || by_picks ? "" : "!", value);
    if (adds)
        choices_add(choices, RULE_LABEL, rule.data);
    text_free(&rule);
}
