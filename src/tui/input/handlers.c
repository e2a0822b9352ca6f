#include "prowl/tui/input/handlers.h"

#include "prowl/base/alloc.h"
#include "prowl/model/time/timeline.h"
#include "prowl/tui/chrome/layout.h"
#include "prowl/tui/effects.h"
#include "prowl/tui/input/search.h"
#include "prowl/tui/loading.h"
#include "prowl/tui/navigation.h"
#include "prowl/tui/pane_jobs.h"
#include "prowl/tui/panes/panes.h"
#include "prowl/tui/selection_actions.h"

static void start_command(struct explorer *explorer, UNUSED struct pane *pane,
                          UNUSED struct request request) {
    prompt_open(&explorer->prompt, PROMPT_COMMAND, "");
}

static void step_item(struct explorer *explorer, UNUSED struct pane *pane, struct request request) {
    request.action = request.action == ACTION_NEXT_BLOCK ? ACTION_NEXT_ITEM : ACTION_PREVIOUS_ITEM;
    panel_enqueue(explorer_focused(explorer), (struct operation){offer_request, .request = request});
}

static void step_frame(struct explorer *explorer, UNUSED struct pane *pane, struct request request) {
    if (profile_has_track(explorer->result->profile, TRACK_FRAMES))
        panel_enqueue(explorer_enter(explorer, &timeline_pane),
                      (struct operation){offer_request, .request = request});
    else
        explorer_say(explorer, PAINT_PLAIN, "no frames here: only QML traces have them");
}

static action_handler *const handlers[ACTION_COUNT] = {
    [ACTION_HOTTEST] = follow_hottest,
    [ACTION_OPEN] = open_row,
    [ACTION_DEFINITION] = go_to_definition,
    [ACTION_NEXT_BLOCK] = step_item,
    [ACTION_PREVIOUS_BLOCK] = step_item,
    [ACTION_NEXT_SLOW_FRAME] = step_frame,
    [ACTION_PREVIOUS_SLOW_FRAME] = step_frame,
    [ACTION_EXPAND] = search_name,
    [ACTION_CANCEL] = clear_or_leave,
    [ACTION_MODE] = bottom_mode,
    [ACTION_BACK] = retrace,
    [ACTION_FORWARD] = retrace,
    [ACTION_MARK] = use_mark,
    [ACTION_GO_TO_MARK] = use_mark,
    [ACTION_SEARCH] = start_search,
    [ACTION_NEXT_MATCH] = repeat_search,
    [ACTION_PREVIOUS_MATCH] = repeat_search,
    [ACTION_FILTER] = start_filter,
    [ACTION_NEXT_PANE] = cycle_pane,
    [ACTION_PREVIOUS_PANE] = cycle_pane,
    [ACTION_PANE_LEFT] = move_to_pane,
    [ACTION_PANE_DOWN] = move_to_pane,
    [ACTION_PANE_UP] = move_to_pane,
    [ACTION_PANE_RIGHT] = move_to_pane,
    [ACTION_ZOOM_PANE] = zoom_pane,
    [ACTION_TALLER] = resize_pane,
    [ACTION_SHORTER] = resize_pane,
    [ACTION_WIDER] = resize_pane,
    [ACTION_NARROWER] = resize_pane,
    [ACTION_EQUALISE] = resize_pane,
    [ACTION_NEXT_TAB] = cycle_tab,
    [ACTION_PREVIOUS_TAB] = cycle_tab,
    [ACTION_STRIP] = focus_strip,
    [ACTION_PERCENT] = toggle_percent,
    [ACTION_RELATIVE] = toggle_relative,
    [ACTION_PICK_EVENT] = show_picker,
    [ACTION_PICK_SECOND] = show_picker,
    [ACTION_PICK_PARTS] = show_picker,
    [ACTION_PICK_LABELS] = show_picker,
    [ACTION_NEXT_GROUPING] = next_grouping,
    [ACTION_CYCLES] = toggle_cycles,
    [ACTION_FOCUS] = filter_row,
    [ACTION_IGNORE] = filter_row,
    [ACTION_HIDE] = filter_row,
    [ACTION_UNDO] = undo_or_redo,
    [ACTION_REDO] = undo_or_redo,
    [ACTION_INLINE] = toggle_inline,
    [ACTION_PAUSE] = toggle_pause,
    [ACTION_DETAILS] = show_details,
    [ACTION_WARNINGS] = show_warnings,
    [ACTION_COPY] = copy_row,
    [ACTION_EDIT] = edit_row,
    [ACTION_RELOAD] = reload_files,
    [ACTION_REDRAW] = run_effect,
    [ACTION_SUSPEND] = run_effect,
    [ACTION_COMMAND] = start_command,
    [ACTION_CLOSE] = run_effect,
    [ACTION_QUIT] = run_effect,
};

// The user may have gone elsewhere while the pane was thinking.
static void handle(struct explorer *explorer, struct pane *pane, const struct operation *operation) {
    if (handlers[operation->request.action] && (!pane || pane == &explorer_focused(explorer)->pane))
        handlers[operation->request.action](explorer, pane, operation->request);
}

void explorer_act(struct explorer *explorer, struct request request) {
    struct panel *panel = explorer_focused(explorer);
    enum pace pace = action_info(request.action)->pace;
    struct operation operation = {offer_request, handle, pace != PACE_JOB, .request = request};
    if (pace != PACE_JOB && panel_is_usable(panel) && (pace == PACE_FREE || !panel->todo.count))
        panel_operate(explorer, panel, operation);
    else if (pace == PACE_FREE)
        handle(explorer, NULL, &operation);
    else
        panel_enqueue(panel, operation);
}
