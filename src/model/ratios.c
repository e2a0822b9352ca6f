#include "prowl/model/ratios.h"

// A sum of several terms needs its brackets, or "A + B / C" would not mean what it does elsewhere.
static bool take_operand(struct events *events, struct span *rest, struct event *sum, struct text *error) {
    *rest = span_trim_start(*rest);
    bool bracketed = span_skip(rest, "(");
    size_t terms = events_take_sum(events, rest, sum, error);
    if (!terms)
        return false;
    sum->name = alloc_string(sum->formula);
    if (bracketed ? !span_skip(rest, ")") : terms > 1)
        return text_fail(error, "a ratio reads NAME = A / B; put a sum in brackets, as in (A + B) / C");
    *rest = span_trim_start(*rest);
    return true;
}

bool definition_is_ratio(struct events *events, struct span definition) {
    span_take_until(&definition, '=');
    definition = span_trim_start(definition);
    bool bracketed = span_skip(&definition, "(");
    struct event sum = {0};
    struct text unwanted = {0};
    bool divides = events_take_sum(events, &definition, &sum, &unwanted) && span_starts_with(definition, "/");
    event_free(&sum);
    text_free(&unwanted);
    return bracketed || divides;
}

static bool take_formula(struct events *events, struct span *rest, struct ratio *ratio, struct text *error) {
    const char *start = rest->data;
    if (!take_operand(events, rest, &ratio->dividend, error))
        return false;
    if (!span_skip(rest, "/"))
        return text_fail(error, "brackets are only for ratios, as in (A + B) / C");
    if (!take_operand(events, rest, &ratio->divisor, error))
        return false;
    ratio->formula = span_copy(span_trim(span_between(start, rest->data)));
    return !rest->length || span_skip(rest, ":") ||
           text_fail(error, "a ratio has one / and ends before '%.*s'", SPAN_QUOTE(*rest));
}

const struct ratio *ratios_find(const ratio_vec *ratios, struct span name) {
    VEC_EACH (const struct ratio, ratio, ratios)
        if (span_is(name, ratio->name))
            return ratio;
    return NULL;
}

static void ratio_free(struct ratio *ratio) {
    free(ratio->name);
    free(ratio->description);
    free(ratio->formula);
    free(ratio->self_key);
    free(ratio->inclusive_key);
    event_free(&ratio->dividend);
    event_free(&ratio->divisor);
}

static char *key_for(struct span name, const char *cost) {
    struct text key = {0};
    text_add_span(&key, name);
    text_addf(&key, "_%s", cost);
    return text_release(&key);
}

bool ratios_define(ratio_vec *ratios, struct events *events, struct span definition, struct text *error) {
    struct span name = span_trim(span_take_until(&definition, '=')), rest = span_trim(definition);
    const struct ratio *old = ratios_find(ratios, name);
    events->lacked_term = false;
    if (!name.length || memchr(name.data, ' ', name.length))
        return text_fail(error, "a ratio reads NAME = A / B");
    if (events_find(events, name) != NO_ID || span_is(name, "base") || span_is(name, "delta") ||
        span_is(name, "second"))
        return text_fail(error, "the name '%.*s' is taken; choose another", SPAN_QUOTE(name));
    if (!old && ratios->count == MOST_RATIOS)
        return text_fail(error, "there are already %d ratios, which is the limit", MOST_RATIOS);
    struct ratio ratio = {span_copy(name), .self_key = key_for(name, "self"),
                          .inclusive_key = key_for(name, "inclusive")};
    if (!take_formula(events, &rest, &ratio, error)) {
        ratio_free(&ratio);
        return false;
    }
    ratio.description = span_copy(span_trim(rest));
    size_t at = old ? (size_t)(old - ratios->items) : ratios->count;
    VEC_RESIZE(ratios, MAX(ratios->count, at + 1));
    ratio_free(&ratios->items[at]);
    ratios->items[at] = ratio;
    return true;
}

bool ratio_value(const struct ratio *ratio, int64_t dividend, int64_t divisor, double *value) {
    int64_t above = event_nanoseconds(&ratio->dividend), below = event_nanoseconds(&ratio->divisor);
    if (divisor)
        *value = (double)dividend / (double)divisor * (above && below ? (double)above / (double)below : 1);
    return divisor != 0;
}

void ratios_free(ratio_vec *ratios) {
    VEC_EACH (struct ratio, ratio, ratios)
        ratio_free(ratio);
    VEC_FREE(ratios);
}
