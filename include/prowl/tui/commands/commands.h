// What can be typed after ":", and written in the config file. An action's name is a command too, and so is
// a view's.
#ifndef PROWL_TUI_COMMANDS_COMMANDS_H
#define PROWL_TUI_COMMANDS_COMMANDS_H

#include "prowl/tui/explorer.h"

struct completer;

struct command_info {
    const char *name;
    const char *arguments; // for people; starts with "[" if it may be left out
    const char *help;
    bool (*run)(struct explorer *explorer, const char *arguments, struct text *error);
    void (*complete)(struct completer *completer); // may be NULL
};

struct setting_info {
    const char *name;
    const char *value; // for people; NULL for a switch, which "no" in front turns off and "!" behind flips
    const char *help;
};

// These two are NULL past the last.
const struct command_info *command_at(size_t index);
const struct setting_info *setting_at(size_t index);
const struct command_info *command_find(struct span name);

bool command_run(struct explorer *explorer, const char *line, struct text *error);
// Likewise, but shows a failure in the status line.
void command_run_aloud(struct explorer *explorer, const char *line);
// Runs a file of commands; NULL for the usual one. Mistakes are kept in `config_problems`.
void config_run(struct explorer *explorer, const char *path);
// Whether it is about a line that is right, but names events which this profile lacks.
bool config_is_excused(const struct diagnostic *diagnostic);

// Takes words of the forms "NAME", "noNAME", "NAME!" and "NAME=VALUE".
bool settings_change(struct explorer *explorer, const char *words, struct text *error);
// Appends a line for each setting, with its value and its help.
void settings_describe(struct explorer *explorer, struct text *out);

// Fills `prompt.completions` for the text before the prompt's cursor.
void command_complete(struct explorer *explorer);

typedef void complete_function(struct completer *completer);
complete_function complete_event, complete_function_name, complete_setting, complete_path, complete_view,
    complete_tab, complete_grouping, complete_sort, complete_colour, complete_binding;

#endif
