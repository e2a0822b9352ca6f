#include "prowl/cli/budget.h"

#include "prowl/base/checked.h"
#include "prowl/base/sort.h"
#include "prowl/cli/comparison.h"
#include "prowl/cli/messages.h"
#include "prowl/model/costs/compute.h"
#include "prowl/model/names.h"
#include "prowl/view/lists/caveats.h"

#include <inttypes.h>
#include <math.h>

// A budget is held in millionths, so that growth of exactly the budget is within it.
enum { PERCENT_DECIMALS = 4, MILLION = 1000000, GROWERS_NAMED = 5 };

struct budget {
    struct span name; // empty for the total
    const char *percent;
    int64_t millionths;
};

static bool parse(const char *text, struct budget *budget) {
    // The last one, because a name may hold one too: operator==.
    const char *equals = strrchr(text, '=');
    *budget = (struct budget){span_between(text, equals ? equals : text), equals ? equals + 1 : text, 0};
    struct span rest = span_of(budget->percent);
    return span_take_scaled(&rest, PERCENT_DECIMALS, &budget->millionths) && span_is(rest, "%") &&
           budget->millionths >= 0;
}

bool budget_is_valid(const char *budget, struct text *error) {
    struct budget parsed;
    return parse(budget, &parsed) || text_fail(error, "'%s' is not a budget; write 5%% or NAME=5%%", budget);
}

struct gate {
    const struct result *result;
    const struct text_style *style;
    struct costs *samples[2]; // by profile side; NULL unless the costs are estimated from samples
    struct text message;
    bool has_namesakes; // among the functions being checked
    bool exceeded;
    int refusal; // an exit status
};

static void say_message(struct gate *gate) {
    say(text_string(&gate->message), gate->style->charset);
    text_clear(&gate->message);
}

// The message is the cause.
static void refuse(struct gate *gate, int status) {
    char *cause = text_release(&gate->message);
    text_addf(&gate->message, "can't check the budget: %s", cause);
    free(cause);
    say_message(gate);
    gate->refusal = MAX(gate->refusal, status);
}

static void add_growth(struct gate *gate, int64_t base, int64_t current) {
    struct text *out = &gate->message;
    text_add(out, "from ");
    format_cost(out, base, result_event(gate->result), gate->style->charset);
    text_add(out, " to ");
    format_cost(out, current, result_event(gate->result), gate->style->charset);
    if (base)
        text_addf(out, " (%+.*f%%)", gate->style->precision + 1,
                  100 * ((double)current - (double)base) / fabs((double)base));
}

// NO_ID stands for the whole profile.
static int64_t cost_of(const struct costs *costs, uint32_t function) {
    return function == NO_ID ? costs->total : costs->functions[function].inclusive;
}

static void add_subject(struct gate *gate, uint32_t function) {
    const struct result *result = gate->result;
    if (function == NO_ID) {
        text_add(&gate->message, "the whole profile");
        return;
    }
    text_add(&gate->message, costs_function_name(result->costs[SIDE_CURRENT], function));
    string_id file = result->profile->functions.items[function].file;
    if (file && gate->has_namesakes)
        text_addf(&gate->message, " in %s", profile_string(result->profile, file));
}

// A cost from N samples is off by about 1/sqrt(N) of itself; noise is twice the error of the difference.
static void remark_on_noise(struct gate *gate, uint32_t function, int64_t base, int64_t current) {
    if (!gate->samples[PROFILE_OWN] || base == current)
        return;
    int64_t before = cost_of(gate->samples[PROFILE_BASELINE], function),
            after = cost_of(gate->samples[PROFILE_OWN], function);
    double noise = 2 * hypot(before > 0 ? (double)base / sqrt((double)before) : 0,
                             after > 0 ? (double)current / sqrt((double)after) : 0);
    if (fabs((double)current - (double)base) > noise)
        return;
    text_add(&gate->message, "the change of ");
    add_subject(gate, function);
    text_add(&gate->message, " ");
    add_growth(gate, base, current);
    text_addf(&gate->message, " is within sampling noise: %" PRId64 " and %" PRId64 " samples", before,
              after);
    if (base)
        text_addf(&gate->message, " can't show less than %.1f%%", 100 * noise / fabs((double)base));
    else
        text_add(&gate->message, " are too few");
    text_add(&gate->message, "; record for longer or at a higher rate");
    say_message(gate);
}

static void check_cost(struct gate *gate, struct budget budget, uint32_t function) {
    const struct result *result = gate->result;
    int64_t current = cost_of(result->costs[SIDE_CURRENT], function);
    int64_t base = result_scaled_base(result, cost_of(result->costs[SIDE_BASE], function));
    if (((long double)current - base) * MILLION > (long double)checked_magnitude(base) * budget.millionths) {
        text_addf(&gate->message, "over the budget of %s: %.*s of ", budget.percent,
                  SPAN_QUOTE(event_title(result_event(result))));
        add_subject(gate, function);
        text_add(&gate->message, " grew ");
        add_growth(gate, base, current);
        say_message(gate);
        gate->exceeded = true;
    }
    remark_on_noise(gate, function, base, current);
}

static bool is_named(const struct result *result, uint32_t function, const char *name, bool exactly) {
    const char *shown = costs_function_name(result->costs[SIDE_CURRENT], function),
               *mangled = profile_string(result->profile, result->profile->functions.items[function].mangled);
    if (!exactly)
        return result_lists(result, function) && (strstr(shown, name) || strstr(mangled, name));
    return strstr(shown, name) ? !strcmp(shown, name) || span_is(name_qualified(span_of(shown)), name)
                               : !strcmp(mangled, name);
}

// All of that name, overloads too; if there is none, all whose names contain it.
static id_vec functions_named(const struct result *result, const char *name) {
    id_vec found = {0};
    for (int exactly = 1; exactly >= 0 && !found.count; exactly--)
        for (uint32_t id = 0; id < result->profile->functions.count; id++)
            if (costs_shown_as(result->costs[SIDE_CURRENT], id) == id && is_named(result, id, name, exactly))
                VEC_PUSH(&found, id);
    return found;
}

static void check_functions(struct gate *gate, struct budget budget) {
    const struct result *result = gate->result;
    char *name = span_copy(budget.name);
    id_vec functions = functions_named(result, name);
    gate->has_namesakes = functions.count > 1;
    bool has_cost = false, had_cost = false;
    VEC_EACH (const uint32_t, function, &functions) {
        has_cost |= cost_of(result->costs[SIDE_CURRENT], *function) != 0;
        had_cost |= cost_of(result->costs[SIDE_BASE], *function) != 0;
    }
    for (size_t i = 0; has_cost && i < functions.count; i++)
        check_cost(gate, budget, functions.items[i]);
    if (!functions.count)
        text_addf(&gate->message, "no function's name contains '%s'", name);
    else if (!has_cost && had_cost)
        text_addf(&gate->message,
                  "%s is gone from the new profile; if it was renamed or inlined, name its caller", name);
    else if (!has_cost)
        text_addf(&gate->message, "%s has no %s on either side", name, result_event(result)->name);
    if (!has_cost)
        refuse(gate, functions.count ? STATUS_BAD_INPUT : STATUS_USAGE);
    VEC_FREE(&functions);
    free(name);
}

struct grower {
    int64_t negated_growth, base;
    uint32_t function;
};

static void name_growers(struct gate *gate) {
    const struct result *result = gate->result;
    const struct costs *costs = result->costs[SIDE_CURRENT];
    VEC(struct grower) growers = {0};
    for (uint32_t id = 0; id < result->profile->functions.count; id++) {
        int64_t base = result->costs[SIDE_BASE]->functions[id].self;
        int64_t growth = result_change(result, costs->functions[id].self, base);
        if (growth > 0)
            VEC_PUSH(&growers, (struct grower){-growth, result_scaled_base(result, base), id});
    }
    VEC_SORT_BY(&growers, struct grower, negated_growth);
    for (size_t i = 0; i < MIN(growers.count, GROWERS_NAMED); i++) {
        const struct grower *grower = &growers.items[i];
        text_addf(&gate->message, "  %s: self cost grew ", costs_function_name(costs, grower->function));
        add_growth(gate, grower->base, costs->functions[grower->function].self);
        say_message(gate);
    }
    VEC_FREE(&growers);
}

static void check_budget(struct gate *gate, const char *text) {
    struct budget budget;
    parse(text, &budget);
    if (budget.name.length) {
        check_functions(gate, budget);
    } else if (gate->result->selection.scale_base) {
        text_addf(&gate->message,
                  "--scale-base makes the totals equal; drop it, or name a function, as in main=%s", text);
        refuse(gate, STATUS_USAGE);
    } else {
        check_cost(gate, budget, NO_ID);
    }
}

int budgets_check(const struct options *options, const struct result *result) {
    if (!options->budgets.count)
        return STATUS_DONE;
    struct gate gate = {result, .style = &options->report.style};
    uint32_t samples = samples_event(result->costs[SIDE_CURRENT]);
    if (samples != NO_ID && samples_event(result->costs[SIDE_BASE]) != NO_ID)
        for (enum profile_side side = PROFILE_OWN; side <= PROFILE_BASELINE; side++)
            gate.samples[side] = costs_compute(&result->selection, samples, side);
    int unfit = comparison_fault(result, &gate.message);
    if (unfit != STATUS_DONE)
        refuse(&gate, unfit);
    for (size_t i = 0; unfit == STATUS_DONE && i < options->budgets.count; i++)
        check_budget(&gate, options->budgets.items[i]);
    if (gate.exceeded)
        name_growers(&gate);
    else if (!gate.refusal && !options->force && comparison_doubt(result, &gate.message))
        refuse(&gate, STATUS_BAD_INPUT);
    costs_free(gate.samples[PROFILE_OWN]);
    costs_free(gate.samples[PROFILE_BASELINE]);
    text_free(&gate.message);
    return gate.exceeded && gate.refusal != STATUS_USAGE ? STATUS_OVER_BUDGET : gate.refusal;
}
