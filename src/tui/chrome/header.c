#include "prowl/tui/chrome/header.h"

#include "prowl/tui/chrome/layout.h"
#include "prowl/view/shorten.h"

enum { GAP = 2, LEAST_NAME = 12, ROOM_BESIDE_TABS = 30 };

// On a narrow screen only the current tab is named.
static bool names_tab(const struct explorer *explorer, enum tab_id tab) {
    int all = 0;
    for (enum tab_id other = 0; other < TAB_COUNT; other++)
        all += (int)strlen(tab_at(other)->name) + 1;
    return tab == explorer->tab || explorer->canvas.width >= all + ROOM_BESIDE_TABS;
}

// Where a tab's name starts; TAB_COUNT gives the right edge.
static int tab_column(const struct explorer *explorer, enum tab_id tab) {
    int x = explorer->canvas.width, gap = explorer->canvas.width >= 100 ? GAP : 1;
    for (; tab < TAB_COUNT; tab++)
        x -= names_tab(explorer, tab) ? (int)strlen(tab_at(tab)->name) + gap : 0;
    return x + gap - 1;
}

enum tab_id header_tab_at(struct explorer *explorer, int x) {
    if (explorer->canvas.height < LEAST_HEADED_HEIGHT || x < tab_column(explorer, 0))
        return TAB_COUNT;
    enum tab_id tab = 0;
    while (tab < TAB_COUNT && x >= tab_column(explorer, tab + 1))
        tab++;
    return tab;
}

static void describe_total(const struct explorer *explorer, struct text *out) {
    const struct result *result = explorer->result;
    const struct text_style *numbers = &explorer->settings.style;
    const struct costs *costs = result->costs[SIDE_CURRENT];
    const struct event *event = result_event(result);
    if (result->profile->functions.count == FUNCTION_HIDDEN + 1 && result->profile->duration) {
        text_add(out, "lasts ");
        format_time(out, result->profile->duration, numbers->charset);
        return;
    }
    text_addf(out, "%.*s ", SPAN_QUOTE(costs_title(costs)));
    format_cost(out, costs->total, event, numbers->charset);
    if (explorer->growth.shown.total)
        text_add(out, " so far");
    if (costs->overflowed)
        text_add(out, " (overflowed)");
    if (!result->costs[SIDE_BASE])
        return;
    int64_t base = result->costs[SIDE_BASE]->total, change = result_change(result, costs->total, base);
    text_add(out, " ");
    if (change)
        format_change_percent(out, change, result_scaled_base(result, base), numbers->precision);
    else
        format_percent(out, 0, base, numbers->precision);
    text_add(out, result->selection.scale_base ? " on scaled base" : " on base");
}

static void describe_files(const struct profile *profile, struct text *out) {
    size_t own = 0;
    VEC_EACH (const struct recording, recording, &profile->recordings)
        own += !recording->baseline;
    if (own)
        text_add_span(out, span_basename(strings_span(&profile->strings, profile->recordings.items[0].path)));
    if (own > 1)
        text_addf(out, " +%zu", own - 1);
}

void header_draw(struct explorer *explorer, struct area line) {
    for (enum tab_id tab = 0; tab < TAB_COUNT; tab++)
        if (names_tab(explorer, tab))
            draw_text(line, tab_column(explorer, tab), 0, tab_at(tab)->name,
                      tab == explorer->tab ? PAINT_FOCUS | STYLE_UNDERLINE : PAINT_DIM);
    if (explorer_waited(explorer) >= 0 || explorer_awaits_lines(explorer))
        draw_text(line, line.width - 1, 0, "*", PAINT_ACCENT);
    line = area_part(line, 0, 0, tab_column(explorer, 0) - GAP, 1);

    struct text files = {0}, total = {0}, shown = {0};
    describe_files(explorer->result->profile, &files);
    describe_total(explorer, &total);
    int x = 1, room = line.width - x - text_columns(line, text_string(&total)) - GAP;
    if (room >= text_columns(line, text_string(&files)) + (int)strlen("prowl") + GAP)
        x = draw_text(line, x, 0, "prowl", PAINT_DIM) + GAP;
    if (room >= MIN(LEAST_NAME, (int)files.length) && room > 0) {
        shorten_path(&shown, text_string(&files), (size_t)room, line.canvas->charset);
        x = draw_text(line, x, 0, text_string(&shown), PAINT_HEADING) + GAP;
    }
    text_clear(&shown);
    shorten_text(&shown, text_string(&total), (size_t)MAX(line.width - x, 1), line.canvas->charset);
    draw_text(line, x, 0, text_string(&shown), PAINT_PLAIN);
    text_free(&files);
    text_free(&total);
    text_free(&shown);
}
