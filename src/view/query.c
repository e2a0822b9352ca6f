#include "prowl/view/query.h"

#include "prowl/base/alloc.h"

#include <inttypes.h>

struct query query_copy(const struct query *query) {
    struct query copy = *query;
    copy.group = query->group ? alloc_string(query->group) : NULL;
    return copy;
}

void query_free(struct query *query) {
    free((char *)query->group);
}

// The index of `word` among `words`, or -1.
static int choose_word(const char *word, const char *const *words, int count, const char *what,
                       struct text *error) {
    for (int i = 0; i < count; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    text_fail(error, "can't %s by '%s'; choose one of", what, word);
    for (int i = 0; i < count; i++)
        text_addf(error, " %s", words[i]);
    return -1;
}

bool choose_sort(struct query *query, const char *key, struct text *error) {
    static const char *const keys[] = {"self", "inclusive", "calls", "name", "location"};
    int index = choose_word(key, keys, COUNT_OF(keys), "sort", error);
    if (index >= 0)
        query->sort = (enum sort_key)(SORT_SELF + index);
    return index >= 0;
}

bool choose_grouping(struct query *query, const char *grouping, struct text *error) {
    static const char *const groupings[] = {"none", "object", "file", "class", "cycle"};
    int index = choose_word(grouping, groupings, COUNT_OF(groupings), "group", error);
    if (index >= 0)
        query->grouping = (enum grouping)index;
    return index >= 0;
}

bool choose_number(struct span digits, int64_t most, int64_t *number, struct text *error) {
    int64_t value;
    if (span_to_integer(digits, &value) && value >= 0 && value <= most) {
        *number = value;
        return true;
    }
    if (most == INT64_MAX)
        return text_fail(error, "'%.*s' is not a whole number of 0 or more", SPAN_QUOTE(digits));
    return text_fail(error, "'%.*s' is not a whole number from 0 to %" PRId64, SPAN_QUOTE(digits), most);
}
