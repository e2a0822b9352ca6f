#include "prowl/model/labels.h"

string_id label_set_value(const struct label_sets *sets, uint32_t set, string_id key) {
    for (size_t i = 0; i < label_set_size(sets, set); i++)
        if (label_set_at(sets, set, i).key == key)
            return label_set_at(sets, set, i).value;
    return NO_ID;
}

uint32_t label_sets_join(struct label_sets *sets, uint32_t first, uint32_t second) {
    if (!first || !second || first == second)
        return first ? first : second;
    VEC(struct label) joined = {0};
    for (size_t i = 0; i < label_set_size(sets, first); i++) {
        struct label label = label_set_at(sets, first, i);
        if (!label.key || label_set_value(sets, second, label.key) == NO_ID)
            VEC_PUSH(&joined, label);
    }
    for (size_t i = 0; i < label_set_size(sets, second); i++)
        VEC_PUSH(&joined, label_set_at(sets, second, i));
    uint32_t set = label_sets_intern(sets, joined.items, joined.count);
    VEC_FREE(&joined);
    return set;
}

void label_set_describe(struct text *out, const struct label_sets *sets, const struct strings *strings,
                        uint32_t set) {
    for (size_t i = 0; i < label_set_size(sets, set); i++) {
        struct label label = label_set_at(sets, set, i);
        text_addf(out, "%s%s%s%s", i ? ", " : "", strings_get(strings, label.key), label.key ? ": " : "",
                  strings_get(strings, label.value));
    }
}
