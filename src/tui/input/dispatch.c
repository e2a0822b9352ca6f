#include "prowl/tui/input/dispatch.h"

#include "prowl/base/alloc.h"
#include "prowl/base/clock.h"
#include "prowl/tui/chrome/screen.h"
#include "prowl/tui/commands/commands.h"
#include "prowl/tui/commands/complete.h"
#include "prowl/tui/input/pointer.h"
#include "prowl/tui/input/search.h"
#include "prowl/tui/panes/panes.h"
#include "prowl/tui/selection_actions.h"

static void prompt_input(struct explorer *explorer, keycode key) {
    struct prompt *prompt = &explorer->prompt;
    enum prompt_result result = prompt_key(prompt, key);
    bool is_command = prompt->kind == PROMPT_COMMAND;
    if (result == PROMPT_WANTS_WORDS) {
        command_complete(explorer);
        prompt_complete(prompt);
    } else if (!is_command && result != PROMPT_MOVED) {
        search_update(explorer, result);
    }
    if (result == PROMPT_ACCEPTED || result == PROMPT_CANCELLED)
        prompt->kind = PROMPT_NONE;
    if (result == PROMPT_ACCEPTED && is_command) {
        char *line = text_release(&prompt->line);
        // As in vim's help. A script's `q` always quits.
        bool closes = strcmp(line, "q") == 0 && explorer_focused(explorer)->pane.type == &page_pane;
        command_run_aloud(explorer, closes ? "close" : line);
        free(line);
    }
}

// Adds a key to those pending. NULL if they make no binding; `*incomplete` then says whether more might.
static const struct binding *look_up(struct explorer *explorer, struct pending_keys *pending, keycode key,
                                     bool *incomplete) {
    *incomplete = !pending->sequence.count && key >= (pending->count ? '0' : '1') && key <= '9';
    if (*incomplete) {
        pending->count = MIN(pending->count * 10 + (int)(key - '0'), MOST_COUNT);
        return NULL;
    }
    if (key == K_ESCAPE && pending->count)
        return NULL;
    pending->sequence.keys[pending->sequence.count++] = key;
    return keymap_find(&explorer->settings.keymap, &pending->sequence,
                       explorer_focused(explorer)->pane.type->name, incomplete);
}

static void bound_input(struct explorer *explorer, keycode key) {
    struct pending_keys pending = explorer->pending;
    explorer->pending = (struct pending_keys){0};
    if (pending.wants_letter) {
        pending.wants_letter(explorer, key);
        return;
    }
    bool incomplete;
    const struct binding *binding = look_up(explorer, &pending, key, &incomplete);
    if (incomplete) {
        explorer->pending = pending;
    } else if (binding && !binding->command) {
        command_perform(explorer,
                        (struct request){binding->action, MAX(pending.count, 1), pending.count > 0});
    } else if (binding) {
        // The command may replace its own binding.
        char *line = alloc_string(binding->command);
        command_run_aloud(explorer, line);
        free(line);
    } else if (key != K_ESCAPE) {
        explorer->message_look = PAINT_PLAIN;
        key_sequence_describe(&pending.sequence, &explorer->message);
        text_add(&explorer->message, " does nothing here; ");
        keymap_describe(&explorer->settings.keymap, ACTION_HELP, 1, &explorer->message);
        text_add(&explorer->message, " lists the keys");
    }
}

// What an item has to wait for, and whether what it does can change the meaning of the next.
struct demand {
    enum pace pace;
    bool is_command, is_harmless;
};

static struct demand demand_of(struct explorer *explorer, const struct input_item *item) {
    keycode key = item->stroke.key;
    if (item->command || (explorer->prompt.kind == PROMPT_COMMAND && key == K_ENTER))
        return (struct demand){PACE_FREE, .is_command = true};
    if (explorer->prompt.kind != PROMPT_NONE)
        return (struct demand){PACE_FREE, .is_harmless = key != K_ENTER};
    if (key == K_MOUSE || explorer->pending.wants_letter)
        return (struct demand){.pace = PACE_FREE};
    bool incomplete;
    struct pending_keys pending = explorer->pending;
    const struct binding *binding = look_up(explorer, &pending, key, &incomplete);
    if (!binding || binding->command)
        return (struct demand){PACE_FREE, .is_command = binding, .is_harmless = !binding};
    enum pace pace = action_info(binding->action)->pace;
    return (struct demand){pace, .is_harmless = pace == PACE_MOTION || binding->action == ACTION_COMMAND};
}

// Whether all that earlier keys asked for has been done.
static bool has_caught_up(struct explorer *explorer) {
    VEC_EACH (struct panel *const, panel, &explorer->panels)
        if ((*panel)->todo.count || (*panel)->operating)
            return false;
    return choices_equal(&explorer->choices, &explorer->result->choices);
}

static bool is_fresh(const struct panel *panel) {
    return !panel || panel->stopped || (!panel->changes && !panel->job);
}

// The layout decides where Tab and the mouse lead.
static bool is_settled(struct explorer *explorer) {
    struct panel *bottom = explorer_slot(explorer, explorer->tab, SLOT_BOTTOM);
    bool has_strip = explorer->strip && !tab_at(explorer->tab)->hides_strip && explorer->settings.strip;
    bool is_due = explorer->outdated || explorer->duties[DUTY_COSTING];
    return (!is_due || explorer->arrival != ARRIVAL_ASKED) && !explorer_awaited_load(explorer) &&
           has_caught_up(explorer) && is_fresh(explorer_focused(explorer)) &&
           (!has_strip || explorer->strip->sound || explorer->strip->stopped) &&
           (!bottom || !bottom->pane.type->height || is_fresh(bottom));
}

// Old figures will do, but not those of another function.
static bool can_move(struct explorer *explorer) {
    const struct panel *panel = explorer_focused(explorer);
    const struct query *query = &explorer->query;
    return panel_is_usable(panel) && !panel->todo.count && !(panel->changes & CHANGE_OWN) &&
           panel->pane.query.grouping == query->grouping && !panel->pane.query.group == !query->group &&
           (query->function == NO_ID || !explorer->function_chosen ||
            explorer_function(explorer, &panel->pane, panel->pane.query.function) == query->function);
}

static bool may_act(struct explorer *explorer, const struct input_item *item, struct demand demand) {
    if (demand.is_command && explorer_awaits_lines(explorer))
        return false;
    if (!item->seen && !(demand.pace == PACE_FREE && demand.is_harmless))
        return is_settled(explorer);
    if (demand.pace == PACE_FREE)
        return !demand.is_command || has_caught_up(explorer);
    return (demand.pace == PACE_MOTION && can_move(explorer)) ||
           (has_caught_up(explorer) && is_fresh(explorer_focused(explorer)));
}

bool explorer_take_input(struct explorer *explorer) {
    if (!explorer->held.count)
        return false;
    struct input_item item = explorer->held.items[0];
    struct demand demand = demand_of(explorer, &item);
    item.seen &= explorer->shown;
    if (!may_act(explorer, &item, demand))
        return false;
    memmove(explorer->held.items, explorer->held.items + 1, --explorer->held.count * sizeof item);
    // Keys that arrive together share a frame, but a pane learns its size only by being drawn.
    if (!explorer_focused(explorer)->drawn && panel_is_usable(explorer_focused(explorer)))
        explorer_draw(explorer);
    explorer->shown &= demand.is_harmless;
    if (!item.command && (item.stroke.key != K_MOUSE || item.stroke.mouse.kind != MOUSE_RELEASE))
        text_clear(&explorer->message);
    if (item.command)
        command_run_aloud(explorer, item.command);
    else if (item.stroke.key != K_MOUSE)
        (explorer->prompt.kind == PROMPT_NONE ? bound_input : prompt_input)(explorer, item.stroke.key);
    else if (explorer->settings.mouse && explorer->prompt.kind == PROMPT_NONE)
        explorer_mouse(explorer, item.stroke.mouse);
    free(item.command);
    return true;
}

void explorer_drop_input(struct explorer *explorer) {
    VEC_EACH (struct input_item, item, &explorer->held)
        free(item->command);
    VEC_FREE(&explorer->held);
}

static void cancel_work(struct explorer *explorer) {
    explorer_drop_input(explorer);
    job_cancel(explorer->jobs, explorer_awaited_load(explorer));
    job_cancel(explorer->jobs, explorer->duties[DUTY_WRITING]);
    explorer_revert(explorer);
    VEC_EACH (struct panel *, panel, &explorer->panels) {
        panel_drop_operations(*panel, NULL);
        job_cancel(explorer->jobs, (*panel)->job);
        (*panel)->stopped = (*panel)->changes ? (*panel)->area.height : (*panel)->job && !(*panel)->operating;
    }
    search_abandon(explorer);
    explorer_say(explorer, PAINT_PLAIN, "cancelled");
}

void explorer_key(struct explorer *explorer, struct keystroke stroke) {
    struct input_item item = {stroke, .seen = explorer->shown};
    bool waiting = explorer->shown && explorer_waited(explorer) >= NOTICEABLE_WAIT;
    explorer->key_at = clock_nanoseconds();
    bool interrupts = stroke.key == (K_CONTROL | 'c');
    if (!explorer->configured) {
        // What was typed ahead is for the explorer, whatever letters it has.
        bool is_first = !explorer->held.count || VEC_LAST(&explorer->held)->command;
        explorer->effects.quit |=
            interrupts || ((is_first || explorer_waited(explorer) > 8 * NOTICEABLE_WAIT) &&
                           (stroke.key == 'q' || stroke.key == 'Q' || stroke.key == K_ESCAPE));
        explorer->effects.suspend |= stroke.key == (K_CONTROL | 'z');
        if (stroke.key == (K_CONTROL | 'z'))
            return;
        item.seen = false;
    } else if (waiting && explorer->prompt.kind == PROMPT_NONE && (interrupts || stroke.key == K_ESCAPE)) {
        cancel_work(explorer);
        if (!interrupts)
            return;
    } else if (waiting && explorer->prompt.kind == PROMPT_NONE) {
        // Whoever has watched keys wait, and then turns to something else, no longer wants them.
        struct demand demand = demand_of(explorer, &item);
        if (demand.pace == PACE_FREE && explorer_waited(explorer) >= 4 * NOTICEABLE_WAIT)
            explorer_drop_input(explorer);
    }
    VEC_PUSH(&explorer->held, item);
}
