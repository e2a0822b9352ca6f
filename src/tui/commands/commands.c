#include "prowl/tui/commands/commands.h"

#include "prowl/base/alloc.h"
#include "prowl/tui/commands/help.h"
#include "prowl/tui/commands/settings.h"
#include "prowl/tui/commands/write.h"
#include "prowl/tui/effects.h"
#include "prowl/tui/input/handlers.h"
#include "prowl/tui/input/search.h"
#include "prowl/tui/loading.h"
#include "prowl/tui/navigation.h"
#include "prowl/tui/selection_actions.h"
#include "prowl/view/result.h"
#include "prowl/view/views.h"

#include <strings.h>

static bool run_define(struct explorer *explorer, const char *definition, struct text *error) {
    if (!explorer_choose(explorer, RULE_DEFINE, definition, error))
        return false;
    explorer_say(explorer, PAINT_PLAIN, "defined %s", definition);
    return true;
}

static bool run_parts(struct explorer *explorer, const char *rows, struct text *error) {
    if (!*rows)
        show_picker(explorer, NULL, (struct request){ACTION_PICK_PARTS, 1, false});
    return !*rows || explorer_choose(explorer, RULE_PARTS, strcmp(rows, "all") != 0 ? rows : NULL, error);
}

static bool run_reset(struct explorer *explorer, UNUSED const char *nothing, UNUSED struct text *error) {
    explorer_narrow(explorer, NULL);
    return true;
}

static bool follow_name(struct pane *pane, const struct operation *operation) {
    struct text error = {0};
    pane_order_function(pane, ORDER_FOLLOW, result_find_function(pane->result, operation->text, &error), 0);
    if (error.length)
        pane_order(pane, ORDER_SAY, PAINT_ERROR, error.data);
    text_free(&error);
    return true;
}

// It reads every name, so it is a job.
static bool run_function(struct explorer *explorer, const char *name, UNUSED struct text *error) {
    panel_enqueue(explorer_focused(explorer), (struct operation){follow_name, .text = alloc_string(name)});
    return true;
}

static bool run_sort(struct explorer *explorer, const char *key, struct text *error) {
    if (!choose_sort(&explorer->query, key, error))
        return false;
    explorer_unselect(explorer);
    explorer_announce(explorer, CHANGE_ORDER | CHANGE_QUERY, NULL);
    return true;
}

static bool run_group(struct explorer *explorer, const char *kind, struct text *error) {
    struct query query = explorer->query;
    if (!choose_grouping(&query, kind, error))
        return false;
    explorer_set_group(explorer, query.grouping, NULL);
    return true;
}

static bool run_tab(struct explorer *explorer, const char *name, struct text *error) {
    for (enum tab_id tab = 0; tab < TAB_COUNT; tab++) {
        if (strcasecmp(tab_at(tab)->name, name) == 0) {
            explorer_show_tab(explorer, tab);
            return true;
        }
    }
    return text_fail(error, "there is no tab '%s'", name);
}

static bool run_source_dir(struct explorer *explorer, const char *directory, UNUSED struct text *error) {
    VEC_PUSH(&explorer->code_paths.directories, expand_home(directory));
    explorer_recost(explorer);
    return true;
}

static bool run_map_path(struct explorer *explorer, const char *mapping, struct text *error) {
    const char *equals = strchr(mapping, '=');
    if (!equals || equals == mapping)
        return text_fail(error, "'%s' is not OLD=NEW", mapping);
    struct text expanded = {0};
    char *target = expand_home(equals + 1);
    text_addf(&expanded, "%.*s=%s", (int)(equals - mapping), mapping, target);
    free(target);
    VEC_PUSH(&explorer->code_paths.mappings, text_release(&expanded));
    explorer_recost(explorer);
    return true;
}

static bool command_exists(const char *line);

static bool run_bind(struct explorer *explorer, const char *arguments, struct text *error) {
    struct span rest = span_of(arguments);
    struct binding binding = {0};
    if (!key_sequence_parse(span_take_word(&rest), &binding.sequence, error))
        return false;
    rest = span_trim_start(rest);
    span_skip(&rest, ":");
    binding.action = action_find(rest.data);
    if (binding.action == ACTION_COUNT && !command_exists(rest.data))
        return text_fail(error, "there is no action or command '%s'; the help lists them", rest.data);
    binding.command = binding.action == ACTION_COUNT ? span_copy(rest) : NULL;
    keymap_bind(&explorer->settings.keymap, binding);
    return true;
}

static bool run_unbind(struct explorer *explorer, const char *keys, struct text *error) {
    struct key_sequence sequence;
    return key_sequence_parse(span_of(keys), &sequence, error) &&
           (keymap_unbind(&explorer->settings.keymap, &sequence) ||
            text_fail(error, "%s is not bound", keys));
}

static bool run_colour(struct explorer *explorer, const char *words, struct text *error) {
    return theme_change(&explorer->settings.theme, span_of(words), error);
}

static bool run_write(struct explorer *explorer, const char *path, struct text *error) {
    return explorer_write(explorer, path, false, error);
}

static bool run_overwrite(struct explorer *explorer, const char *path, struct text *error) {
    return explorer_write(explorer, path, true, error);
}

// Alone, it is the action of that name.
static bool run_last(struct explorer *explorer, const char *duration, struct text *error) {
    if (!*duration)
        explorer_act(explorer, (struct request){ACTION_LAST, 1, false});
    return !*duration || explorer_choose(explorer, RULE_LAST, duration, error);
}

static bool run_edit(struct explorer *explorer, const char *name, struct text *error) {
    if (explorer->confined && *name)
        return text_fail(error, "files can't be opened here");
    char *path = expand_home(name);
    explorer_load(explorer, *path && strcmp(path, "-") != 0 ? path : NULL);
    free(path);
    return true;
}

static bool run_nohlsearch(struct explorer *explorer, UNUSED const char *nothing, UNUSED struct text *error) {
    explorer_end_search(explorer);
    return true;
}

static bool run_help(struct explorer *explorer, const char *word, UNUSED struct text *error) {
    show_help(explorer, command_at(0), word);
    return true;
}

static const struct command_info commands[] = {
    {"event", "NAME", "show this event", .rule = RULE_EVENT, .complete = COMPLETE_EVENT},
    {"second", "[NAME]", "show this event beside it, or none", .rule = RULE_SECOND_EVENT,
     .complete = COMPLETE_EVENT},
    {"define", "NAME = 10*A + B", "add or change a derived event", run_define, .complete = COMPLETE_EVENT},
    {"function", "NAME", "select a function, by its name or part of it", run_function,
     .complete = COMPLETE_FUNCTION_NAME},
    {"parts", "[1,3-4|all]", "count only these parts, or list them", .run = run_parts},
    {"thread", "TID|NAME[,...]", "count only these threads", .rule = RULE_THREADS},
    {"range", "[FROM..TO]", "set the time window, as in 1.5s..1800ms, or clear it", .rule = RULE_RANGE},
    {"last", "[DURATION]", "set a time window that follows the newest sample, as in 5s", .run = run_last},
    {"label", "[KEY[=VALUE]]", "count only what carries this label, or all again", .rule = RULE_LABEL},
    {"split", "[KEY]", "make a function of each value of this label, or of none", .rule = RULE_SPLIT},
    {"focus", "[RE]", "keep only the stacks with a matching function, or with this one", .rule = RULE_FOCUS,
     .complete = COMPLETE_FUNCTION_NAME},
    {"ignore", "[RE]", "drop those stacks", .rule = RULE_IGNORE, .complete = COMPLETE_FUNCTION_NAME},
    {"hide", "[RE]", "hide the functions whose name, file or object matches, or this one", .rule = RULE_HIDE,
     .complete = COMPLETE_FUNCTION_NAME},
    {"reset", "", "count everything again: all parts, no window, no filters", .run = run_reset},
    {"sort", "KEY", "sort by self, inclusive, calls, name or location", run_sort, .complete = COMPLETE_SORT},
    {"group", "KIND", "group by object, file, class, cycle or none", run_group,
     .complete = COMPLETE_GROUPING},
    {"tab", "NAME", "go to a tab", run_tab, .complete = COMPLETE_TAB},
    {"view", "NAME", "show any report as a list; the name alone does too", show_view,
     .complete = COMPLETE_VIEW},
    {"write", "FILE",
     "save the pane; a name ending in .tsv, .json, .dot, .folded or .callgrind picks that format", run_write,
     .complete = COMPLETE_PATH},
    {"write!", "FILE", "likewise, replacing the file", run_overwrite, .complete = COMPLETE_PATH},
    {"e", "[FILE]", "open another profile, or this one again", run_edit, .complete = COMPLETE_PATH},
    {"source-dir", "DIR", "look for sources and binaries here too", run_source_dir,
     .complete = COMPLETE_PATH},
    {"map-path", "OLD=NEW", "look under NEW for paths recorded under OLD", run_map_path,
     .complete = COMPLETE_PATH},
    {"set", "[SETTING]...", "change settings, or list them", settings_change, .complete = COMPLETE_SETTING},
    {"bind", "KEYS COMMAND", "bind keys, such as gx or <C-w>x, to an action or a command", run_bind,
     .complete = COMPLETE_BINDING},
    {"unbind", "KEYS", "take a binding away", .run = run_unbind},
    {"colour", "NAME [FG] [on BG] [bold]", "change how something looks", run_colour,
     .complete = COMPLETE_COLOUR},
    {"output", "", "show what the command of --run has written", .run = show_output},
    {"nohlsearch", "", "stop highlighting what was searched for", .run = run_nohlsearch},
    {"help", "[WORD]", "show the help, at that word", .run = run_help},
    {0},
};

const struct command_info *command_at(size_t index) {
    return index < COUNT_OF(commands) - 1 ? &commands[index] : NULL;
}

static struct span without_alias(struct span name) {
    static const char *const aliases[][2] = {{"w", "write"},
                                             {"w!", "write!"},
                                             {"q", "quit"},
                                             {"q!", "quit"},
                                             {"qa", "quit"},
                                             {"h", "help"},
                                             {"color", "colour"},
                                             {"e!", "e"},
                                             {"x", "quit"},
                                             {"qa!", "quit"},
                                             {"$", "last"},
                                             {"noh", "nohlsearch"},
                                             {"tabn", "next-tab"},
                                             {"tabnext", "next-tab"},
                                             {"tabp", "previous-tab"},
                                             {"tabprevious", "previous-tab"}};
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (span_is(name, aliases[i][0]))
            return span_of(aliases[i][1]);
    return name;
}

const struct command_info *command_find(struct span name) {
    for (size_t i = 0; commands[i].name; i++)
        if (span_is(without_alias(name), commands[i].name))
            return &commands[i];
    return NULL;
}

static bool command_exists(const char *line) {
    struct span rest = span_of(line);
    return command_find(span_take_word(&rest)) || view_find(line) ||
           action_find(without_alias(span_of(line)).data) != ACTION_COUNT;
}

void command_perform(struct explorer *explorer, struct request request) {
    if (request.action == ACTION_HELP)
        show_help(explorer, commands, "");
    else
        explorer_act(explorer, request);
}

static void filter_current(struct explorer *explorer, struct pane *pane, const struct operation *operation) {
    filter_row(explorer, pane, operation->request);
}

// Without a pattern, a filter is about the function under the cursor.
static bool run_rule(struct explorer *explorer, enum rule_kind kind, const char *text, struct text *error) {
    if (*text || kind < RULE_FOCUS || kind > RULE_HIDE)
        return explorer_choose(explorer, kind, *text ? text : NULL, error);
    panel_enqueue(explorer_focused(explorer),
                  (struct operation){NULL, filter_current, true,
                                     .request = {ACTION_FOCUS + (kind - RULE_FOCUS), 1, false}});
    return true;
}

// A row number, a view, or an action and perhaps its count.
static bool run_word(struct explorer *explorer, const char *word, struct text *error) {
    struct span rest = span_of(word);
    char *name = span_copy(without_alias(span_take_word(&rest)));
    enum action action = action_find(name);
    free(name);
    int64_t count = 1;
    if (span_to_integer(span_of(word), &count))
        explorer_act(explorer, (struct request){ACTION_FIRST, (int)CLAMP(count, 1, INT32_MAX / 16), true});
    else if (action != ACTION_COUNT && (!rest.length || span_to_integer(span_trim(rest), &count)))
        command_perform(explorer,
                        (struct request){action, (int)CLAMP(count, 1, MOST_COUNT), rest.length > 0});
    else if (view_find(word))
        return show_view(explorer, word, error);
    else
        return text_fail(error, "there is no command '%s'; Tab lists them", word);
    return true;
}

static bool takes(const struct command_info *command, const char *arguments) {
    bool has_none = !command->arguments[0], may_be_left_out = command->arguments[0] == '[';
    return arguments[0] ? !has_none : has_none || may_be_left_out;
}

bool command_run(struct explorer *explorer, const char *line, struct text *error) {
    struct span whole = span_trim(span_of(line));
    span_skip(&whole, ":");
    if (!whole.length)
        return true;
    struct span rest = whole;
    const struct command_info *command = command_find(span_take_word(&rest));
    char *arguments = span_copy(command ? span_trim(rest) : whole);
    bool done;
    if (!command)
        done = run_word(explorer, arguments, error);
    else if (!takes(command, arguments))
        done = text_fail(error, "write it as :%s %s", command->name, command->arguments);
    else if (command->run)
        done = command->run(explorer, arguments, error);
    else
        done = run_rule(explorer, command->rule, arguments, error);
    free(arguments);
    return done;
}

void command_run_aloud(struct explorer *explorer, const char *line) {
    struct text error = {0};
    if (!command_run(explorer, line, &error))
        explorer_say(explorer, PAINT_ERROR, "%s", text_string(&error));
    text_free(&error);
}
