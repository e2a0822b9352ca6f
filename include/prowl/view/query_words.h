// The user's choices as text. Options and `:` commands share these, so they take the same words.
// On failure nothing changes and `error` says what is wrong. None of them updates the costs.
#ifndef PROWL_VIEW_QUERY_WORDS_H
#define PROWL_VIEW_QUERY_WORDS_H

#include "prowl/view/query.h"

bool choose_event(struct result *result, const char *name, struct text *error);
// An empty name means none.
bool choose_second_event(struct result *result, const char *name, struct text *error);
// "NAME = 10*A + B"; adds or replaces a derived event.
bool choose_definition(struct result *result, const char *definition, struct text *error);
// "1,3-4", by row of the parts view, or "all".
bool choose_parts(struct result *result, const char *rows, struct text *error);
// "TID,TID"
bool choose_threads(struct result *result, const char *tids, struct text *error);
// "1.5s..1800ms"; either end may be left out.
bool choose_range(struct result *result, const char *range, struct text *error);
bool choose_filter(struct result *result, enum filter_kind kind, const char *pattern, struct text *error);

// An exact name first, else the costliest that contains `name`. Needs the costs.
bool choose_function(const struct result *result, struct query *query, const char *name, struct text *error);
bool choose_sort(struct query *query, const char *key, struct text *error);
// "object", "file", "class", "cycle" or "none".
bool choose_grouping(struct query *query, const char *grouping, struct text *error);

// A whole number from 0 to `most`.
bool choose_number(struct span digits, int64_t most, int64_t *number, struct text *error);

// Gives `fresh`, a reload of the same files, the choices of `old` as far as they still apply.
void choices_carry_over(struct result *fresh, const struct result *old);
// The function of `fresh` with the identity that `function` has in `old`, or NO_ID.
uint32_t choices_same_function(const struct result *fresh, const struct result *old, uint32_t function);

#endif
