// A row of the table of commands.
#ifndef PROWL_TUI_COMMANDS_COMMAND_H
#define PROWL_TUI_COMMANDS_COMMAND_H

#include "prowl/tui/explorer.h"

enum completion {
    COMPLETE_NOTHING,
    COMPLETE_EVENT,
    COMPLETE_FUNCTION_NAME,
    COMPLETE_SETTING,
    COMPLETE_PATH,
    COMPLETE_VIEW,
    COMPLETE_TAB,
    COMPLETE_GROUPING,
    COMPLETE_SORT,
    COMPLETE_COLOUR,
    COMPLETE_BINDING,
};

struct command_info {
    const char *name;      // NULL after the last
    const char *arguments; // for people; starts with "[" if it may be left out
    const char *help;
    // Without one, the arguments are the text of a rule; none drops it.
    bool (*run)(struct explorer *explorer, const char *arguments, struct text *error);
    enum completion complete;
    enum rule_kind rule;
};

#endif
