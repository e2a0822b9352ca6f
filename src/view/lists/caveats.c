#include "prowl/view/lists/caveats.h"

#include "prowl/base/visible.h"
#include "prowl/model/costs/walk.h"

enum { WARNINGS_QUOTED = 3, FEW_SAMPLES = 100 };
#define NOTABLE_SHARE 0.05

static double share_of_total(const struct costs *costs, double cost) {
    return costs->whole > 0 ? cost / (double)costs->whole : 0;
}

static void add_warnings(struct text *out, const struct diagnostics *diagnostics) {
    struct text line = {0};
    size_t count = 0;
    VEC_EACH (const struct diagnostic, diagnostic, &diagnostics->list) {
        if (diagnostic->severity == SEVERITY_NOTE || ++count > WARNINGS_QUOTED)
            continue;
        text_clear(&line);
        diagnostic_describe(diagnostic, &line);
        visible_add(out, text_span(&line), CHARSET_UTF8);
        text_add(out, "\n");
    }
    if (count > WARNINGS_QUOTED)
        text_addf(out, "%zu more warnings are in the warnings view.\n", count - WARNINGS_QUOTED);
    text_free(&line);
}

static void add_missing_symbols(struct text *out, const struct costs *costs) {
    double unresolved = 0;
    for (uint32_t id = 0; id < costs->profile->functions.count; id++)
        if (costs->profile->functions.items[id].kind == FUNCTION_UNRESOLVED)
            unresolved += (double)costs->functions[id].self;
    double share = share_of_total(costs, unresolved);
    if (share >= NOTABLE_SHARE)
        text_addf(out, "%.0f%% is in code without symbols; use an unstripped build or debug packages.\n",
                  100 * share);
}

static void add_runtime_share(struct text *out, const struct result *result) {
    const struct costs *costs = result->costs[SIDE_CURRENT];
    double share = share_of_total(costs, (double)costs->functions[FUNCTION_HIDDEN].self);
    if (result->selection.hide_allocators && share >= NOTABLE_SHARE)
        text_addf(out,
                  "%.0f%% is [hidden]: no line of the program leads to it, as with libstdc++'s own pool.\n",
                  100 * share);
}

static void add_large_cycle(struct text *out, const struct costs *costs) {
    if (!costs->cycles.count)
        return;
    const struct cycle *largest = &costs->cycles.items[0];
    double share = share_of_total(costs, (double)largest->cost.inclusive);
    if (share >= 2 * NOTABLE_SHARE)
        text_addf(out,
                  "%.0f%% is under a cycle of %zu functions; only their own inclusive costs are in doubt.\n",
                  100 * share, largest->members.count);
}

uint32_t samples_event(const struct costs *costs) {
    const struct events *events = &costs->profile->events;
    uint32_t event = events_find(events, SPAN("samples"));
    return event == NO_ID || events->list.items[event].counts_records || costs->counts_calls ||
                   costs->has_graph || costs->event->aside
               ? NO_ID
               : event;
}

static void add_few_samples(struct text *out, const struct costs *costs) {
    if (samples_event(costs) == NO_ID)
        return;
    struct walk walk = walk_of(costs);
    walk.event = &costs->profile->events.list.items[samples_event(costs)];
    bool overflow = false; // then they are not few
    double samples = (double)walk_total(walk, &overflow);
    if (samples > 0 && samples < FEW_SAMPLES)
        text_addf(out, "Only %.0f sample%s, so shares are rough; record for longer or at a higher rate.\n",
                  samples, samples > 1 ? "s" : "");
}

void caveats_add(struct text *out, const struct result *result) {
    struct diagnostics diagnostics = result_diagnostics(result);
    add_warnings(out, &diagnostics);
    diagnostics_free(&diagnostics);
    add_missing_symbols(out, result->costs[SIDE_CURRENT]);
    add_runtime_share(out, result);
    add_large_cycle(out, result->costs[SIDE_CURRENT]);
    add_few_samples(out, result->costs[SIDE_CURRENT]);
}
