#include "prowl/tui/commands/commands.h"
#include "prowl/tui/core.h"
#include "prowl/view/result.h"

enum { USUAL_ESCAPE_WAIT = 50 };

// The command line has the last word over the config file.
static void configure(struct explorer *explorer, const struct explorer_request *request) {
    struct settings *settings = &explorer->settings;
    char *event = alloc_string(result_event(explorer->result)->name);
    config_run(explorer, request->config);
    diagnostics_add_copies(&explorer->result->loaded->diagnostics, &explorer->config_problems);
    if (request->costs_chosen)
        settings->style.costs = request->style.costs;
    if (request->precision_chosen)
        settings->style.precision = request->style.precision;
    if (request->event_chosen && strcmp(result_event(explorer->result)->name, event) != 0)
        explorer_choose(explorer, RULE_EVENT, event, NULL);
    free(event);
    settings->ascii |= request->ascii;
    settings->watch |= request->watch;
    settings->mouse &= !request->no_mouse;
    explorer_forget_undo(explorer);
}

static void mention_diagnostics(struct explorer *explorer) {
    const struct diagnostic *gravest = NULL;
    VEC_EACH (const struct diagnostic, diagnostic, &explorer->result->loaded->diagnostics.list)
        if ((!gravest || diagnostic->severity > gravest->severity) && !config_is_excused(diagnostic))
            gravest = diagnostic;
    text_clear(&explorer->message);
    if (!gravest)
        return;
    // The folder would push the message itself off the line.
    struct diagnostic brief = *gravest;
    brief.file += span_basename(span_of(brief.file)).data - brief.file;
    diagnostic_describe(&brief, &explorer->message);
    explorer->message_look = gravest->severity == SEVERITY_NOTE ? PAINT_PLAIN : PAINT_WARNING;
}

// Tracepoints recorded without stacks all fall in one function without a symbol, which counts as none.
static bool has_only_tracks(const struct profile *profile) {
    for (size_t id = FUNCTION_HIDDEN + 1; id < profile->functions.count; id++)
        if (profile->functions.items[id].kind != FUNCTION_UNRESOLVED)
            return false;
    return profile->tracks.count;
}

struct explorer *explorer_new(const struct result *result, const struct query *query,
                              const struct explorer_request *request, int width, int height) {
    struct explorer *explorer = NEW(struct explorer);
    explorer->result = result;
    explorer->query = *query;
    explorer->query.group = query->group ? alloc_string(query->group) : NULL;
    explorer->query.interactive = true;
    explorer->function_chosen = query->function != NO_ID;
    explorer->charset = request->style.charset;
    explorer->canvas.coloured = true;
    canvas_reset(&explorer->canvas, width, height);
    explorer->settings = (struct settings){.style = request->style,
                                           .colour = true,
                                           .mouse = true,
                                           .strip = true,
                                           .escape_wait = USUAL_ESCAPE_WAIT};
    if (has_only_tracks(result->profile))
        explorer->tab = TAB_TIMELINE;
    for (enum tab_id tab = 0; tab < TAB_COUNT; tab++)
        explorer->tabs[tab].focus = tab_at(tab)->focus;
    keymap_init(&explorer->settings.keymap);
    explorer->choices = choices_copy(&result->choices);
    explorer->code_paths = code_paths_copy(&result->code_paths);

    configure(explorer, request);
    mention_diagnostics(explorer);
    VEC_EACH (char *const, line, &request->commands)
        command_run_aloud(explorer, *line);
    return explorer;
}

void explorer_free(struct explorer *explorer) {
    explorer_free_closed(explorer);
    VEC_EACH (struct pane *, pane, &explorer->panes)
        pane_free(*pane);
    VEC_FREE(&explorer->panes);
    VEC_FREE(&explorer->overlays);
    VEC_FREE(&explorer->closed);
    waypoints_free(explorer);
    explorer_forget_undo(explorer);
    choices_free(&explorer->choices);
    code_paths_free(&explorer->code_paths);
    keymap_free(&explorer->settings.keymap);
    prompt_free(&explorer->prompt);
    diagnostics_free(&explorer->config_problems);
    text_free(&explorer->typed.error);
    text_free(&explorer->message);
    text_free(&explorer->activity);
    canvas_free(&explorer->canvas);
    free(explorer->effects.copy);
    free(explorer->effects.edit);
    free((char *)explorer->query.group);
    result_release(explorer->result);
    free(explorer);
}

bool explorer_is_busy(const struct explorer *explorer) {
    VEC_EACH (struct pane *const, pane, &explorer->panes)
        if ((*pane)->busy && (*pane)->area.height)
            return true;
    return false;
}

bool explorer_poll(struct explorer *explorer) {
    bool changed = false;
    for (size_t i = 0; i < explorer->panes.count; i++) {
        struct pane *pane = explorer->panes.items[i];
        if (!pane->busy || !pane->area.height)
            continue;
        explorer_prepare(pane);
        changed |= pane->busy && pane->type->poll(pane);
    }
    return changed;
}

// Panes get a chance to find their place, and lists keep their row if the function is still there.
static void refresh_for_profile(struct explorer *explorer, bool same_function) {
    if (explorer->strip && explorer->strip->type != tab_strip(explorer->result->profile)) {
        explorer_close_pane(explorer, explorer->strip);
        explorer_free_closed(explorer);
        explorer->strip = NULL;
        explorer->strip_focused = false;
    }
    explorer_announce(explorer, CHANGE_PROFILE, NULL);
    for (size_t i = 0; i < explorer->panes.count; i++) {
        struct pane *pane = explorer->panes.items[i];
        size_t cursor = pane->list.cursor, top = pane->list.top;
        explorer_prepare(pane);
        if (same_function && !pane->type->moved && cursor < list_count(&pane->list)) {
            pane->list.cursor = cursor;
            pane->list.top = top;
            pane->list.recentre = false;
        }
    }
}

void explorer_replace(struct explorer *explorer, const struct result *fresh) {
    const struct result *old = explorer->result;
    struct query *query = &explorer->query;
    const struct result *bare = fresh;
    fresh = result_new(bare->loaded, &explorer->choices, &explorer->code_paths);
    result_release(bare);
    diagnostics_add_copies(&fresh->loaded->diagnostics, &explorer->config_problems);
    waypoints_carry_over(explorer, fresh);
    query->function = result_same_function(fresh, old, query->function);
    // Until one is picked, the selection goes to whichever function is now on top.
    bool same_function = query->function != NO_ID && explorer->function_chosen;

    explorer->result = fresh;
    explorer->moment = (struct moment){.row = ROW_DEFAULT};
    explorer_forget_undo(explorer);
    explorer_check_function(explorer);
    refresh_for_profile(explorer, same_function);
    result_release(old);

    mention_diagnostics(explorer);
    if (!diagnostics_have(&fresh->loaded->diagnostics, SEVERITY_WARNING))
        explorer_say(explorer, PAINT_PLAIN, "reloaded");
}

void explorer_say(struct explorer *explorer, style look, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_clear(&explorer->message);
    text_add_formatted(&explorer->message, format, arguments);
    va_end(arguments);
    explorer->message_look = look;
}
