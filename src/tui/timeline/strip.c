#include "prowl/tui/tabs.h"
#include "prowl/tui/timeline/strips.h"

struct strip {
    bool timed;
    int gutter; // the columns before the plot, which name its rows
    struct time_strip time;
    struct part_strip parts;
};

static void refresh(struct pane *pane, unsigned changes) {
    struct strip *strip = pane->state;
    if (changes & CHANGE_PROFILE)
        strip->timed = profile_is_timed(pane_analysis(pane)->profile);
    if (strip->timed)
        time_strip_refresh(pane, &strip->time, changes);
    else if (changes & CHANGE_COSTS)
        part_strip_refresh(pane, &strip->parts);
}

static void close_strip(struct pane *pane) {
    struct strip *strip = pane->state;
    time_strip_free(&strip->time);
    part_strip_free(&strip->parts);
}

static int height(struct pane *pane, int screen_height) {
    struct strip *strip = pane->state;
    if (screen_height < 8)
        return 0;
    return strip->timed ? time_strip_height(pane, &strip->time, screen_height)
                        : strip->parts.extents.count > 1;
}

static void draw(struct pane *pane, struct area area) {
    struct strip *strip = pane->state;
    strip->gutter = area.width < 40 ? 0 : area.width < 120 ? 13 : 21;
    struct area names = area_part(area, 1, 0, strip->gutter - 2, area.height);
    struct area plot = area_part(area, strip->gutter, 0, area.width - strip->gutter, area.height);
    if (strip->timed)
        time_strip_draw(pane, &strip->time, names, plot);
    else
        part_strip_draw(pane, &strip->parts, names, plot);
}

static bool act(struct pane *pane, struct request request) {
    struct strip *strip = pane->state;
    if (request.action == ACTION_STRIP || request.action == ACTION_DOWN) {
        strip->time.viewport.selecting = strip->parts.viewport.selecting = false;
        pane_leave(pane);
        return true;
    }
    return strip->timed ? time_strip_act(pane, &strip->time, request)
                        : part_strip_act(pane, &strip->parts, request);
}

static bool mouse(struct pane *pane, struct mouse event) {
    struct strip *strip = pane->state;
    event.x -= strip->gutter;
    if (strip->timed)
        time_strip_mouse(pane, &strip->time, event);
    else
        part_strip_mouse(pane, &strip->parts, event);
    return true;
}

static void describe_status(struct pane *pane, struct text *out) {
    struct strip *strip = pane->state;
    if (strip->timed)
        time_strip_describe(pane, &strip->time, out);
    else
        part_strip_describe(pane, &strip->parts, out);
}

const struct pane_type strip_pane = {
    .name = "strip",
    .hints = "{visual} select  {open} apply  {cancel} clear  {zoom-in}{zoom-out} zoom  {hottest} peak",
    .state_size = sizeof(struct strip),
    .refresh = refresh,
    .close = close_strip,
    .height = height,
    .draw = draw,
    .act = act,
    .mouse = mouse,
    .describe_status = describe_status,
};
