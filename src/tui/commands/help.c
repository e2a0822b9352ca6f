#include "prowl/tui/commands/help.h"

#include "prowl/tui/commands/settings.h"
#include "prowl/tui/input/search.h"
#include "prowl/view/views.h"

static const char introduction[] =
    "Getting around\n"
    "  Pick a function with j and k: the other panes follow. Tab moves between panes, Enter follows a row, "
    "and Backspace goes back. gt shows the next tab. Most keys take a count, as in 5j.\n"
    "  To look at one moment, go to the strip with t, select with v, and press Enter. To charge libraries to "
    "the code that calls them, type \":hide libc|libstdc\". u undoes either.\n"
    "\n"
    "Reading the numbers\n"
    "  Self   What a function cost in its own code. All self costs add up to the total.\n"
    "  Incl   Inclusive: its self cost, and that of all it calls. Among callers and callees, what passed "
    "through that call.\n"
    "  Base   With --base, the cost in the baseline. Each percentage is of its own run's total, and a change "
    "is of the baseline's; % shows the costs themselves.\n"
    "  Cycle  Functions that call each other in a circle. Callgrind data can't tell which trip round the "
    "circle a cost belongs to, so the cycle gets one row, and calls inside it have no inclusive cost. With "
    "cycles off, a figure can pass 100%, and is then marked with \"!\".\n";

static void add_actions(const struct keymap *keymap, struct text *page) {
    struct text keys = {0};
    for (enum action action = 0; action < ACTION_COUNT; action++) {
        const struct action_info *info = action_info(action);
        if (info->section)
            text_addf(page, "\n%s\n", info->section);
        text_clear(&keys);
        keymap_describe(keymap, action, 2, &keys);
        text_addf(page, "  %-16s  %-15s  %s\n", text_string(&keys), info->name, info->help);
    }
    text_free(&keys);
}

static void add_bound_commands(const struct keymap *keymap, struct text *page) {
    struct text keys = {0};
    VEC_EACH (const struct binding, binding, &keymap->bindings) {
        if (!binding->command)
            continue;
        text_add(page, keys.length ? "" : "\nYour own keys\n");
        text_clear(&keys);
        key_sequence_describe(&binding->sequence, &keys);
        text_addf(page, "  %-16s  :%s\n", keys.data, binding->command);
    }
    text_free(&keys);
}

static void add_commands(const struct command_info *command, struct text *page) {
    text_add(page, "\nCommands, typed after \":\" or kept in ~/.config/prowl/config\n");
    for (; command->name; command++) {
        text_addf(page, "  %s %-*s  %s\n", command->name, 30 - (int)strlen(command->name), command->arguments,
                  command->help);
    }
}

static void add_views(struct text *page) {
    text_add(page, "\nViews, each a command too\n");
    for (size_t i = 0; view_at(i); i++)
        text_addf(page, "  %-16s  %s\n", view_at(i)->name, view_at(i)->help);
}

// The entry that starts with the word, if there is one; else its first mention.
static void go_to_word(struct explorer *explorer, const char *page, const char *word) {
    struct text entry = {0}, source = {0};
    text_addf(&entry, "\n  %s ", word);
    if (strstr(page, entry.data)) {
        pattern_add_exact(&source, entry.data + strlen("\n"));
        text_truncate(&source, source.length - strlen("$"));
    }
    explorer_search(explorer, source.length ? source.data : word);
    text_free(&entry);
    text_free(&source);
}

void show_help(struct explorer *explorer, const struct command_info *commands, const char *word) {
    struct text page = {0};
    text_add(&page, introduction);
    add_actions(&explorer->settings.keymap, &page);
    add_bound_commands(&explorer->settings.keymap, &page);
    add_commands(commands, &page);
    add_views(&page);
    text_add(&page, "\nSettings, as they are now: \"no\" in front turns one off\n");
    settings_describe(explorer, &page);
    show_page(explorer, "Help", page.data, true);
    if (*word)
        go_to_word(explorer, page.data, word + (word[0] == ':' && word[1]));
    text_free(&page);
}
