#include "prowl/cli/budget.h"

#include "prowl/base/checked.h"
#include "prowl/base/sort.h"
#include "prowl/cli/messages.h"
#include "prowl/cli/options.h"
#include "prowl/view/result.h"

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

static void add_growth(struct text *out, const struct result *result, int64_t base, int64_t current,
                       const struct text_style *style) {
    text_add(out, "from ");
    format_cost(out, base, result_event(result), style->charset);
    text_add(out, " to ");
    format_cost(out, current, result_event(result), style->charset);
    if (base)
        text_addf(out, " (%+.*f%%)", style->precision + 1,
                  100 * ((double)current - (double)base) / fabs((double)base));
}

static int check(struct budget budget, const struct result *result, const struct text_style *style,
                 struct text *message) {
    const struct costs *costs = result->costs[SIDE_CURRENT], *base_costs = result->costs[SIDE_BASE];
    char *name = span_copy(budget.name);
    uint32_t function = name[0] ? result_find_function(result, name, message) : NO_ID;
    free(name);
    if (budget.name.length && function == NO_ID)
        return STATUS_USAGE;
    bool is_total = function == NO_ID;
    int64_t current = is_total ? costs->total : costs->functions[function].inclusive;
    int64_t base =
        result_scaled_base(result, is_total ? base_costs->total : base_costs->functions[function].inclusive);
    if (((long double)current - base) * MILLION <= (long double)checked_magnitude(base) * budget.millionths)
        return STATUS_DONE;
    text_addf(message, "over the budget of %s: %s of %s grew ", budget.percent, result_event(result)->name,
              is_total ? "the whole profile" : costs_function_name(costs, function));
    add_growth(message, result, base, current, style);
    return STATUS_OVER_BUDGET;
}

struct grower {
    int64_t negated_growth, base;
    uint32_t function;
};

static void name_growers(const struct result *result, const struct text_style *style) {
    const struct costs *costs = result->costs[SIDE_CURRENT];
    VEC(struct grower) growers = {0};
    for (uint32_t id = 0; id < result->profile->functions.count; id++) {
        int64_t base = result->costs[SIDE_BASE]->functions[id].self;
        int64_t growth = result_change(result, costs->functions[id].self, base);
        if (growth > 0)
            VEC_PUSH(&growers, (struct grower){-growth, result_scaled_base(result, base), id});
    }
    VEC_SORT_BY(&growers, struct grower, negated_growth);
    struct text line = {0};
    for (size_t i = 0; i < MIN(growers.count, GROWERS_NAMED); i++) {
        const struct grower *grower = &growers.items[i];
        text_clear(&line);
        text_addf(&line, "  %s: self cost grew ", costs_function_name(costs, grower->function));
        add_growth(&line, result, grower->base, costs->functions[grower->function].self, style);
        say(line.data, style->charset);
    }
    text_free(&line);
    VEC_FREE(&growers);
}

int budgets_check(const string_vec *budgets, const struct result *result, const struct text_style *style) {
    int status = STATUS_DONE;
    struct text message = {0};
    for (size_t i = 0; i < budgets->count && status != STATUS_USAGE; i++) {
        struct budget budget;
        parse(budgets->items[i], &budget);
        text_clear(&message);
        int outcome = check(budget, result, style, &message);
        if (outcome != STATUS_DONE) {
            say(message.data, style->charset);
            status = outcome;
        }
    }
    if (status == STATUS_OVER_BUDGET)
        name_growers(result, style);
    text_free(&message);
    return status;
}
