#include "prowl/tui/commands/commands.h"
#include "prowl/tui/core.h"

enum { MOST_COUNT = 999999 };

bool pane_offer(struct pane *pane, struct request request) {
    explorer_prepare(pane);
    if (pane->type->act && pane->type->act(pane, request))
        return true;
    explorer_prepare(pane);
    struct bookmark before = pane_bookmark(pane);
    bool handled = list_act(&pane->list, request);
    pane_notice_move(pane, before);
    return handled;
}

void explorer_act(struct explorer *explorer, struct request request) {
    action_handler *run = action_info(request.action)->run;
    if (!pane_offer(explorer_focused(explorer), request) && run)
        run(explorer, request);
}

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
        command_run_aloud(explorer, line);
        free(line);
    }
}

static bool add_digit(struct pending_keys *pending, keycode key) {
    if (pending->sequence.count || key < (pending->count ? '0' : '1') || key > '9')
        return false;
    pending->count = MIN(pending->count * 10 + (int)(key - '0'), MOST_COUNT);
    return true;
}

static void run_binding(struct explorer *explorer, const struct binding *binding, int count) {
    if (!binding->command) {
        explorer_act(explorer, (struct request){binding->action, MAX(count, 1), count > 0});
        return;
    }
    // The command may replace its own binding.
    char *line = alloc_string(binding->command);
    command_run_aloud(explorer, line);
    free(line);
}

static void bound_input(struct explorer *explorer, keycode key) {
    struct pending_keys pending = explorer->pending;
    explorer->pending = (struct pending_keys){0};
    if (pending.wants_letter) {
        pending.wants_letter(explorer, key);
        return;
    }
    if (key == K_ESCAPE && pending.count)
        return;
    bool incomplete = add_digit(&pending, key);
    if (!incomplete) {
        pending.sequence.keys[pending.sequence.count++] = key;
        const struct binding *binding = keymap_find(&explorer->settings.keymap, &pending.sequence,
                                                    explorer_focused(explorer)->type->name, &incomplete);
        if (binding)
            run_binding(explorer, binding, pending.count);
    }
    if (incomplete)
        explorer->pending = pending;
}

void explorer_key(struct explorer *explorer, struct keystroke stroke) {
    // Keys that arrive together share a frame, but a pane learns its size only by being drawn.
    if (!explorer_focused(explorer)->drawn)
        explorer_draw(explorer, explorer->canvas.width, explorer->canvas.height);
    if (stroke.key != K_MOUSE || stroke.mouse.kind != MOUSE_RELEASE)
        text_clear(&explorer->message);
    if (stroke.key == K_MOUSE) {
        if (explorer->settings.mouse && explorer->prompt.kind == PROMPT_NONE)
            explorer_mouse(explorer, stroke.mouse);
    } else if (explorer->prompt.kind != PROMPT_NONE) {
        prompt_input(explorer, stroke.key);
    } else {
        bound_input(explorer, stroke.key);
    }
    explorer_free_closed(explorer);
}

void start_command(struct explorer *explorer, UNUSED struct request request) {
    prompt_open(&explorer->prompt, PROMPT_COMMAND, "");
}

void close_or_quit(struct explorer *explorer, UNUSED struct request request) {
    if (explorer->overlays.count || explorer->strip_focused)
        pane_leave(explorer_focused(explorer));
    else
        explorer->effects.quit = true;
}
