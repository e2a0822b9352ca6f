// What :set changes.
#ifndef PROWL_TUI_COMMANDS_SETTINGS_H
#define PROWL_TUI_COMMANDS_SETTINGS_H

#include "prowl/tui/explorer.h"

struct setting_info {
    const char *name;
    const char *value; // for people; NULL for a switch, which "no" in front turns off and "!" behind flips
    const char *help;
    enum rule_kind rule; // that a switch stands for, if not 0
};

// NULL past the last.
const struct setting_info *setting_at(size_t index);
// Takes words of the forms "NAME", "noNAME", "NAME!" and "NAME=VALUE".
bool settings_change(struct explorer *explorer, const char *words, struct text *error);
// Appends a line for each setting, with its value and its help.
void settings_describe(struct explorer *explorer, struct text *out);

#endif
