#include "prowl/tui/orders.h"

#include "prowl/base/alloc.h"
#include "prowl/tui/navigation.h"
#include "prowl/tui/panes/panes.h"
#include "prowl/tui/selection_actions.h"

// A pane whose figures are old may name a function that the new ones lack.
static void obey_about_function(struct explorer *explorer, struct panel *panel, const struct order *order) {
    uint32_t function = explorer_function(explorer, &panel->pane, order->row.function), cycle = 0;
    if (function == NO_ID || (order->kind == ORDER_SUGGEST && explorer->query.function != NO_ID))
        return;
    if (order->row.cycle)
        cycle = explorer->result->costs[SIDE_CURRENT]->functions[function].cycle;
    bool chosen = explorer->function_chosen || order->kind != ORDER_SUGGEST;
    if (order->kind <= ORDER_SUGGEST)
        explorer_select(explorer, function, cycle, panel->job ? NULL : panel);
    else if (order->kind == ORDER_FOLLOW)
        explorer_follow(explorer, function, cycle, NULL);
    else
        explorer_follow(explorer, function, cycle,
                        order->kind == ORDER_SHOW ? &functions_pane : &source_pane);
    explorer->function_chosen = chosen;
    // The pane's cursor may have moved on since it gave the order.
    struct waypoint *left = order->kind > ORDER_SUGGEST ? VEC_LAST(&explorer->back) : NULL;
    if (left && explorer->tabs[left->tab].panels[left->focus] == panel)
        left->row = order->value;
}

static void obey(struct explorer *explorer, struct panel *panel, const struct order *order) {
    switch (order->kind) {
    case ORDER_POINT:
        explorer_point_at(explorer, &panel->pane, order->row);
        break;
    case ORDER_DEPART:
        explorer_depart(explorer);
        VEC_LAST(&explorer->back)->place = order->row;
        break;
    case ORDER_GROUP:
        if (order->text) {
            explorer_depart(explorer);
            explorer_unselect(explorer);
            explorer->function_chosen = true;
        }
        explorer_set_group(explorer, (enum grouping)order->value, order->text);
        break;
    case ORDER_CHOOSE:
        explorer_choose_aloud(explorer, (enum rule_kind)order->value, order->text);
        break;
    case ORDER_NARROW:
        explorer_narrow(explorer, &order->choices);
        break;
    case ORDER_LEAVE:
        if (panel == explorer_focused(explorer))
            explorer_leave(explorer);
        break;
    case ORDER_SAY:
        explorer_say(explorer, order->value, "%s", order->text);
        break;
    case ORDER_VIEW:
        show_view(explorer, order->text, &explorer->message);
        break;
    case ORDER_DETAILS:
        show_page(explorer, "Details", order->text, false);
        break;
    case ORDER_PROMPT:
        prompt_open(&explorer->prompt, PROMPT_COMMAND, order->text);
        break;
    case ORDER_EDIT:
        free(explorer->effects.edit);
        explorer->effects.edit = alloc_string(order->text);
        explorer->effects.line = order->value;
        break;
    default:
        obey_about_function(explorer, panel, order);
    }
}

void explorer_obey(struct explorer *explorer, struct panel *panel) {
    struct pane *pane = &panel->pane;
    VEC_EACH (struct order, order, &pane->orders) {
        obey(explorer, panel, order);
        free(order->text);
        choices_free(&order->choices);
    }
    pane->orders.count = 0;
    panel->changes |= pane->wants_renewal ? CHANGE_OWN : 0;
    pane->wants_renewal = false;
}
