#include "prowl/tui/pane.h"

#include "prowl/base/alloc.h"
#include "prowl/base/limits.h"
#include "prowl/model/part_rules.h"

struct row pane_current(struct pane *pane) {
    return pane->type->current ? pane->type->current(pane) : list_row(&pane->list);
}

void describe_list_position(struct pane *pane, const char *name, struct text *out) {
    const struct list *list = &pane->list;
    text_add(out, name);
    if (!list->table)
        return;
    text_add_char(out, ' ');
    if (pane->focused && list_count(list)) {
        format_count(out, (int64_t)list->scroller.cursor + 1);
        text_add_char(out, '/');
    }
    format_count(out, (int64_t)list_count(list));
}

void describe_list_title(struct pane *pane, const char *name, struct text *out) {
    const struct table *table = pane->list.table;
    describe_list_position(pane, name, out);
    if (table && table->subject.length)
        text_addf(out, "  %s", table->subject.data);
}

void pane_order(struct pane *pane, enum order_kind kind, unsigned value, const char *text) {
    VEC_PUSH(&pane->orders,
             (struct order){kind, ROW_DEFAULT, value, .text = text ? alloc_string(text) : NULL});
}

void pane_order_function(struct pane *pane, enum order_kind kind, uint32_t function, uint32_t cycle) {
    if (function == NO_ID)
        return;
    struct order order = {kind, function_row(function), .value = (unsigned)pane->list.scroller.cursor};
    order.row.cycle = cycle;
    VEC_PUSH(&pane->orders, order);
    if (kind > ORDER_SUGGEST)
        return;
    pane->query.function = function;
    pane->query.cycle = cycle;
}

void pane_point_at(struct pane *pane, struct row row) {
    row.file = NULL;
    pane->moment = (struct moment){row, .serial = pane->moment.serial + 1};
    VEC_PUSH(&pane->orders, (struct order){ORDER_POINT, .row = row});
}

void pane_message(struct pane *pane, const char *format, ...) {
    struct text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_add_formatted(&message, format, arguments);
    va_end(arguments);
    pane_order(pane, ORDER_SAY, PAINT_PLAIN, text_string(&message));
    text_free(&message);
}

void pane_set_window(struct pane *pane, struct window window) {
    struct text range = {0};
    format_instant(&range, MAX(window.from, 0));
    text_add(&range, "..");
    format_instant(&range, CLAMP(window.to, 1, LIMIT_TIME));
    pane_order(pane, ORDER_CHOOSE, RULE_RANGE, window_is_all(window) ? NULL : range.data);
    text_free(&range);
}

void pane_narrow(struct pane *pane, struct choices choices) {
    VEC_PUSH(&pane->orders, (struct order){ORDER_NARROW, .choices = choices});
}

void pane_set_parts(struct pane *pane, const bool *active, bool only) {
    for (enum rule_kind kind = RULE_PARTS; kind <= RULE_ONLY_PARTS; kind++)
        only |= choices_find(&pane->result->choices, kind) != NULL;
    struct choices picked = choices_copy(&pane->result->choices);
    choices_pick_parts(&picked, pane->result->profile, active, only);
    pane_narrow(pane, picked);
}
