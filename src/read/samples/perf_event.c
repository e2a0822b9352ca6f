#include "prowl/read/samples/perf_event.h"

static bool starts_with_any(struct span text, const char *const *prefixes) {
    while (*prefixes && !span_starts_with(text, *prefixes))
        prefixes++;
    return *prefixes;
}

// perf takes each letter once, but for the precision and the "u" that it adds for an unprivileged user.
static bool is_modifiers(struct span text) {
    for (size_t i = 0; i < text.length; i++) {
        char letter = text.data[i];
        if (!letter || !strchr("ukhIGHpPSDWebRX", letter) ||
            (letter != 'p' && letter != 'u' && memchr(text.data, letter, i)))
            return false;
    }
    return true;
}

static struct span without_modifiers(struct span name) {
    static const char *const probe_groups[] = {"probe", "sdt_", "kprobes:", "uprobes:", NULL};
    const char *colon = span_find_last(name, ':');
    if (!colon || colon == name.data || !is_modifiers(span_after(name, colon)))
        return name;
    struct span stem = span_between(name.data, colon);
    return starts_with_any(name, probe_groups) && !span_find(stem, ":") ? name : stem;
}

static bool is_about_sampling(struct span term) {
    static const char *const terms[] = {
        "period=", "freq=",   "call-graph=", "stack-size=",  "max-stack=", "branch_type=", "time=",
        "nr=",     "inherit", "no-inherit",  "no-overwrite", "overwrite",  "aux-output",   NULL};
    return starts_with_any(term, terms);
}

bool perf_event_is_of_one_core(struct span name) {
    static const char *const cores[] = {"cpu_core", "cpu_atom", "cpu_lowpower", "armv7_",
                                        "armv8_",   "armv9_",   "apple_",       NULL};
    return starts_with_any(name, cores);
}

// A raw number means another event on each kind of core; a name means the same.
static bool is_same_on_all_cores(struct span unit, struct span terms) {
    return perf_event_is_of_one_core(unit) && !span_find(span_take_until(&terms, ','), "=");
}

// UNIT/TERM,TERM/MODIFIERS, where UNIT is a counting unit or an event.
void perf_event_add_name(struct text *out, struct span printed) {
    struct span name = without_modifiers(printed), terms = name, unit = span_take_until(&terms, '/');
    const char *slash = span_find_last(terms, '/');
    if (!slash || !unit.length || !is_modifiers(span_after(terms, slash))) {
        text_add_span(out, name);
        return;
    }
    struct text kept = {0};
    for (terms = span_between(terms.data, slash); terms.length;) {
        struct span term = span_take_until(&terms, ',');
        if (is_about_sampling(term))
            continue;
        text_add(&kept, kept.length ? "," : "");
        text_add_span(&kept, without_modifiers(term));
    }
    if (!kept.length)
        text_add_span(out, unit);
    else if (is_same_on_all_cores(unit, text_span(&kept)))
        text_add_span(out, text_span(&kept));
    else
        text_addf(out, "%.*s/%s/", (int)unit.length, unit.data, kept.data);
    text_free(&kept);
}

bool perf_event_is_clock(struct span name) {
    static const char *const clocks[] = {"cpu-clock", "task-clock", "offcpu-time", NULL};
    return starts_with_any(name, clocks);
}
