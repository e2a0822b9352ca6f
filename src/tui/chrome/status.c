#include "prowl/tui/chrome/status.h"

#include "prowl/base/clock.h"
#include "prowl/view/details.h"
#include "prowl/view/shorten.h"

enum { GAP = 2 };

static void describe_place(const struct profile *profile, struct row row, const char *separator,
                           struct text *out) {
    if (row.function == NO_ID || row.cycle)
        return;
    const struct function *function = &profile->functions.items[row.function];
    // The name of a QML range already says where it is.
    const string_id paths[] = {function->kind >= FUNCTION_PAINTING ? 0 : function->file, function->object};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (!paths[i])
            continue;
        text_addf(out, " %s ", separator);
        text_add_span(out, span_basename(strings_span(&profile->strings, paths[i])));
        if (i == 0 && function->line)
            text_addf(out, ":%u", function->line);
    }
}

// Consumes "{action} words" and appends its key and words; the key stays empty if the action has none.
static void take_hint(const struct keymap *keymap, struct span *hints, struct text *key, struct span *words) {
    const char *end = span_find(*hints, "  ");
    struct span hint = end ? span_between(hints->data, end) : *hints;
    *hints = span_trim_start(span_from(*hints, hint.length));
    text_clear(key);
    while (span_skip(&hint, "{")) {
        char *name = span_copy(span_take_until(&hint, '}'));
        keymap_describe(keymap, action_find(name), 1, key);
        free(name);
        // One character may join two keys, as in "{left}/{right}".
        if (hint.length > 1 && hint.data[1] == '{') {
            text_add_char(key, hint.data[0]);
            hint = span_from(hint, 1);
        }
    }
    *words = hint;
}

// From the right, so that those that stay never move. Leaves `kept` columns alone; returns what is left.
static struct area draw_hints(const struct explorer *explorer, struct area line, int kept,
                              const char *hints) {
    struct text key = {0};
    for (struct span rest = span_of(hints), words; rest.length;) {
        take_hint(&explorer->settings.keymap, &rest, &key, &words);
        int start = line.width - text_columns(line, text_string(&key)) - (int)words.length;
        if (start - GAP < kept)
            break;
        if (!key.length && span_starts_with(words, " "))
            continue;
        draw_span(line, draw_text(line, start, 0, text_string(&key), PAINT_ACCENT), 0, words, PAINT_DIM);
        line.width = start - GAP;
    }
    text_free(&key);
    return line;
}

static struct area draw_way_out(const struct explorer *explorer, struct area line, int kept) {
    return draw_hints(explorer, line, kept, explorer->overlays.count ? "{close} close" : "{help} help");
}

static void add_item(struct text *out, const char *item) {
    text_add(out, out->length ? "  " : "");
    text_add(out, item);
}

static void add_key(const struct explorer *explorer, enum action action, const char *what, struct text *out) {
    text_add(out, " (");
    keymap_describe(&explorer->settings.keymap, action, 1, out);
    text_addf(out, " %s)", what);
}

static void describe_work(const struct explorer *explorer, struct text *out) {
    static const char *const verbs[] = {"reloading", "computing", "writing", "working"};
    enum duty duty = explorer_awaited_load(explorer) ? DUTY_LOADING : DUTY_COSTING;
    while (duty < DUTY_COUNT && !explorer->duties[duty])
        duty++;
    add_item(out, verbs[duty]);
    const struct job *job = duty < DUTY_COUNT ? explorer->duties[duty] : NULL;
    if (job && job->progress.total)
        text_addf(out, " %.0f%%",
                  100.0 * (double)MIN(job->progress.done, job->progress.total) / (double)job->progress.total);
    text_add(out, " (Esc cancels)");
}

static void describe_growth(const struct explorer *explorer, struct text *out) {
    const struct partial *shown = &explorer->growth.shown;
    if (!shown->loaded)
        return;
    add_item(out, explorer->growth.paused                                          ? "paused"
                  : shown->total                                                   ? "partial"
                  : explorer->duties[DUTY_LOADING] || explorer->growth.next.loaded ? "live"
                                                                                   : "broken off");
    if (shown->total) {
        text_addf(out, ": %.0f%% read",
                  100.0 * (double)MIN(shown->done, shown->total) / (double)shown->total);
    } else if (!explorer->growth.paused) {
        text_add(out, " ");
        format_count(out, (int64_t)shown->rate);
        text_add(out, "/s");
    }
    if (shown->lost) {
        text_add(out, ", ");
        format_count(out, (int64_t)shown->lost);
        text_add(out, " lost");
    }
    if (!shown->total || explorer->growth.paused)
        add_key(explorer, ACTION_PAUSE, explorer->growth.paused ? "resumes" : "pauses", out);
}

static void describe_summing(const struct explorer *explorer, struct text *out) {
    VEC_EACH (const struct recording, recording, &explorer->result->profile->recordings) {
        if (!recording->summed_until)
            continue;
        add_item(out, "summed before ");
        format_time(out, recording->summed_until, explorer->canvas.charset);
    }
}

// Appends, to an empty text, all that makes the numbers other than the whole profile's.
static void describe_conditions(const struct explorer *explorer, size_t room, struct text *out) {
    const struct result *result = explorer->result;
    struct text selection = {0};
    format_selection(&selection, result);
    shorten_text(out, text_string(&selection), room, explorer->canvas.charset);
    text_free(&selection);
    size_t active = 0, all = result->profile->own_part_count;
    for (size_t part = 0; part < all; part++)
        active += result->selection.active.items[part];
    if (active < all) {
        add_item(out, "");
        text_addf(out, "parts %zu/%zu", active, all);
    }
    if (out->length)
        add_key(explorer, ACTION_UNDO, "undoes", out);
    if (explorer->query.relative)
        add_item(out, "% of parent");
    size_t warnings = 0;
    VEC_EACH (const struct diagnostic, diagnostic, &result->loaded->diagnostics.list)
        warnings += diagnostic->severity != SEVERITY_NOTE;
    if (warnings) {
        add_item(out, "");
        text_addf(out, "%zu warning%s", warnings, warnings == 1 ? "" : "s");
        add_key(explorer, ACTION_WARNINGS, "lists", out);
    }
    describe_summing(explorer, out);
    describe_growth(explorer, out);
    if (explorer_waited(explorer) >= NOTICEABLE_WAIT)
        describe_work(explorer, out);
    else if (explorer->settings.watch)
        add_item(out, "watching");
}

static struct area draw_conditions(const struct explorer *explorer, struct area line) {
    struct text conditions = {0}, shown = {0};
    describe_conditions(explorer, (size_t)MAX(line.width, 1) * 3 / 5, &conditions);
    if (conditions.length && line.width > GAP) {
        shorten_text(&shown, conditions.data, (size_t)line.width * 3 / 4, line.canvas->charset);
        int start = draw_right(line, line.width, 0, text_string(&shown), PAINT_WARNING);
        line = area_part(line, 0, 0, start - GAP, 1);
    }
    text_free(&conditions);
    text_free(&shown);
    return line;
}

static struct area draw_pending_keys(const struct explorer *explorer, struct area line) {
    enum { MOST_HELD = 8 };
    const struct pending_keys *pending = &explorer->pending;
    struct text keys = {0};
    if (pending->count)
        text_addf(&keys, "%d", pending->count);
    key_sequence_describe(&pending->sequence, &keys);
    for (size_t i = explorer->held.count - MIN(explorer->held.count, MOST_HELD); i < explorer->held.count;
         i++)
        if (!explorer->held.items[i].command && explorer->held.items[i].stroke.key != K_MOUSE)
            key_describe(explorer->held.items[i].stroke.key, &keys);
    if (keys.length)
        line = area_part(line, 0, 0, draw_right(line, line.width, 0, keys.data, PAINT_ACCENT) - GAP, 1);
    text_free(&keys);
    return line;
}

// The full name comes first, then its place, and hints get what is left.
static void draw_subject(struct explorer *explorer, struct area line) {
    struct panel *panel = explorer_focused(explorer);
    struct pane *pane = &panel->pane;
    if (!panel_is_usable(panel)) {
        draw_way_out(explorer, line, 0);
        return;
    }
    struct text subject = {0}, place = {0}, shown = {0};
    if (pane->type->describe_status)
        pane->type->describe_status(pane, &subject);
    if (!subject.length && pane->list.visual)
        list_describe_selection(&pane->list, &explorer->settings.style, &subject);
    bool is_name = !subject.length;
    if (is_name) {
        struct row row = pane_current(pane);
        describe_function_name(&subject, pane_costs(pane), row.function, row.cycle);
        describe_place(pane->result->profile, row, area_glyphs(line)->separator, &place);
    }
    int wanted = text_columns(line, text_string(&subject));
    line = draw_way_out(explorer, line, wanted);
    wanted += MIN(text_columns(line, text_string(&place)), line.width / 3);
    // Hints that came and went with each row would flicker, and cost more to send than the rows do.
    panel->status_width = pane->type->moved ? wanted : MAX(panel->status_width, wanted);
    if (pane->hints || pane->type->hints)
        line = draw_hints(explorer, line, panel->status_width, pane->hints ? pane->hints : pane->type->hints);
    (is_name ? shorten_name : shorten_text)(&shown, text_string(&subject), (size_t)MAX(line.width, 1),
                                            line.canvas->charset);
    int x = draw_text(line, 0, 0, text_string(&shown), PAINT_PLAIN);
    text_clear(&shown);
    if (line.width - x > GAP * 3)
        shorten_text(&shown, text_string(&place), (size_t)(line.width - x), line.canvas->charset);
    draw_text(line, x, 0, text_string(&shown), PAINT_DIM);
    text_free(&subject);
    text_free(&place);
    text_free(&shown);
}

// A message too long for the line grows upwards, over the panes.
static void draw_message(struct explorer *explorer, struct area line) {
    struct area screen = {line.canvas, 0, 0, line.width, line.y + 1};
    struct area room = area_part(screen, line.width > GAP, 0, line.width, MAX(screen.height / 6, 1));
    int rows = wrapped_rows(room, explorer->message.data);
    draw_fill(area_part(screen, 0, screen.height - rows, screen.width, rows), " ", PAINT_PLAIN);
    draw_wrapped(area_part(screen, room.x, screen.height - rows, room.width, rows), explorer->message.data,
                 explorer->message_look);
}

void status_draw(struct explorer *explorer, struct area line) {
    struct area inner = area_part(line, 1, 0, line.width - 2, 1);
    inner = draw_conditions(explorer, draw_pending_keys(explorer, inner));
    if (!explorer->message.length) {
        draw_subject(explorer, inner);
    } else if (text_columns(line, explorer->message.data) <= inner.width) {
        draw_way_out(explorer, inner, draw_text(inner, 0, 0, explorer->message.data, explorer->message_look));
    } else if (explorer->growth.shown.loaded && line.y) { // that the figures are changing stays in sight
        draw_subject(explorer, inner);
        line.y--;
        draw_message(explorer, line);
    } else {
        draw_message(explorer, line);
    }
}
