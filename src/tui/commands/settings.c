#include "prowl/tui/commands/settings.h"

#include "prowl/tui/selection_actions.h"
#include "prowl/view/result.h"

enum { LONGEST_ESCAPE_WAIT = 5000 };

enum setting {
    SETTING_COSTS,
    SETTING_PRECISION,
    SETTING_RELATIVE,
    SETTING_CYCLES,
    SETTING_HIDE_KERNEL,
    SETTING_HIDE_ALLOCATORS,
    SETTING_FOLD_RECURSION,
    SETTING_MERGE_TEMPLATES,
    SETTING_MERGE_LINES,
    SETTING_MERGE_TWINS,
    SETTING_FOLD_INTERRUPTS,
    SETTING_INLINE,
    SETTING_SCALE_BASE,
    SETTING_STRIP,
    SETTING_ASCII,
    SETTING_COLOUR,
    SETTING_MOUSE,
    SETTING_WATCH,
    SETTING_ESCAPE_WAIT,
    SETTING_OBJDUMP,
    SETTING_COUNT,
};

static const struct setting_info settings[SETTING_COUNT] = {
    [SETTING_COSTS] = {"costs", "percent|absolute|both", .help = "how costs are written"},
    [SETTING_PRECISION] = {"precision", "N", .help = "decimals of a percentage"},
    [SETTING_RELATIVE] = {"relative", NULL, .help = "percentages are of the parent, not of the total"},
    [SETTING_CYCLES] = {"cycles", NULL, "collapse recursive cycles", RULE_NO_CYCLES},
    [SETTING_HIDE_KERNEL] = {"hide-kernel", NULL, "give kernel frames' cost to their callers",
                             RULE_HIDE_KERNEL},
    [SETTING_HIDE_ALLOCATORS] = {"hide-allocators", NULL,
                                 "give the cost of malloc, new and std:: to their callers",
                                 RULE_HIDE_ALLOCATORS},
    [SETTING_FOLD_RECURSION] = {"fold-recursion", NULL, "show direct recursion as one frame",
                                RULE_FOLD_RECURSION},
    [SETTING_MERGE_TEMPLATES] = {"merge-templates", NULL, "show a template's instantiations as one",
                                 RULE_MERGE_TEMPLATES},
    [SETTING_MERGE_LINES] = {"merge-lines", NULL,
                             "show frames that differ only in their line as one function", RULE_MERGE_LINES},
    [SETTING_MERGE_TWINS] = {"merge-twins", NULL, "count a QML expression for its binding or handler",
                             RULE_MERGE_TWINS},
    [SETTING_FOLD_INTERRUPTS] = {"fold-interrupts", NULL,
                                 "show the kernel's interrupt entries as one function", RULE_FOLD_INTERRUPTS},
    [SETTING_INLINE] = {"inline", NULL, "show inlined code as functions of its own", RULE_INLINE},
    [SETTING_SCALE_BASE] = {"scale-base", NULL, "scale the baseline to the same total", RULE_SCALE_BASE},
    [SETTING_STRIP] = {"strip", NULL, .help = "show the timeline strip"},
    [SETTING_ASCII] = {"ascii", NULL, .help = "use ASCII characters only"},
    [SETTING_COLOUR] = {"colour", NULL, .help = "use colours"},
    [SETTING_MOUSE] = {"mouse", NULL, .help = "take the mouse from the terminal"},
    [SETTING_WATCH] = {"watch", NULL, .help = "reload when the files change or dumps appear"},
    [SETTING_ESCAPE_WAIT] = {"escape-wait", "MS",
                             .help = "how long the rest of a key may take to follow Esc"},
    [SETTING_OBJDUMP] = {"objdump", "PROGRAM", .help = "the disassembler, perhaps with arguments"},
};

static const char *const cost_styles[] = {
    [COST_PERCENT] = "percent", [COST_ABSOLUTE] = "absolute", [COST_BOTH] = "both"};

const struct setting_info *setting_at(size_t index) {
    return index < SETTING_COUNT ? &settings[index] : NULL;
}

// NULL for a setting that takes a value, or is a rule.
static bool *switch_of(struct explorer *explorer, enum setting setting) {
    bool *const switches[SETTING_COUNT] = {
        [SETTING_RELATIVE] = &explorer->query.relative, [SETTING_STRIP] = &explorer->settings.strip,
        [SETTING_ASCII] = &explorer->settings.ascii,    [SETTING_COLOUR] = &explorer->settings.colour,
        [SETTING_MOUSE] = &explorer->settings.mouse,    [SETTING_WATCH] = &explorer->settings.watch,
    };
    return switches[setting];
}

static bool is_on(struct explorer *explorer, enum setting setting) {
    enum rule_kind rule = settings[setting].rule;
    return rule ? !choices_find(&explorer->choices, rule) == (rule == RULE_NO_CYCLES)
                : *switch_of(explorer, setting);
}

static enum setting find_setting(struct span name) {
    enum setting setting = 0;
    while (setting < SETTING_COUNT && !span_is(name, settings[setting].name))
        setting++;
    return span_is(name, "color") ? SETTING_COLOUR : setting;
}

static bool set_number(int *number, struct span value, int most, struct text *error) {
    int64_t chosen = *number;
    bool valid = choose_number(value, most, &chosen, error);
    *number = (int)chosen;
    return valid;
}

static bool set_costs(struct explorer *explorer, struct span value, struct text *error) {
    for (enum cost_style costs = 0; costs < COUNT_OF(cost_styles); costs++) {
        if (span_is(value, cost_styles[costs])) {
            explorer->settings.style.costs = costs;
            return true;
        }
    }
    return text_fail(error, "costs are percent, absolute or both, not '%.*s'", SPAN_QUOTE(value));
}

static bool set_objdump(struct explorer *explorer, struct span value, struct text *error) {
    if (explorer->confined)
        return text_fail(error, "programs can't be named here");
    char **objdump = &explorer->code_paths.objdump;
    free(*objdump);
    *objdump = value.length ? span_copy(value) : NULL;
    explorer_recost(explorer);
    return true;
}

static bool set_value(struct explorer *explorer, enum setting setting, struct span value,
                      struct text *error) {
    switch (setting) {
    case SETTING_COSTS:
        return set_costs(explorer, value, error);
    case SETTING_PRECISION:
        return set_number(&explorer->settings.style.precision, value, MOST_DECIMALS, error);
    case SETTING_ESCAPE_WAIT:
        return set_number(&explorer->settings.escape_wait, value, LONGEST_ESCAPE_WAIT, error);
    case SETTING_OBJDUMP:
        return set_objdump(explorer, value, error);
    default:
        return text_fail(error, "%s takes no value; no%s turns it off", settings[setting].name,
                         settings[setting].name);
    }
}

static void set_switch(struct explorer *explorer, enum setting setting, bool on) {
    enum rule_kind rule = settings[setting].rule;
    if (rule)
        explorer_choose_aloud(explorer, rule, on != (rule == RULE_NO_CYCLES) ? "" : NULL);
    else
        *switch_of(explorer, setting) = on;
    if (setting == SETTING_RELATIVE)
        explorer_announce(explorer, CHANGE_QUERY, NULL);
}

static bool change_one(struct explorer *explorer, struct span word, struct text *error) {
    struct span value = word, name = span_take_until(&value, '=');
    bool has_value = name.length < word.length, flips = !has_value && span_ends_with(name, "!");
    name.length -= flips;
    bool off = !has_value && span_skip(&name, "no");
    enum setting setting = find_setting(name);
    if (setting == SETTING_COUNT)
        return text_fail(error, "there is no setting '%.*s'; :set lists them", SPAN_QUOTE(name));
    if (has_value)
        return set_value(explorer, setting, value, error);
    if (settings[setting].value)
        return text_fail(error, "write it as :set %s=%s", settings[setting].name, settings[setting].value);
    set_switch(explorer, setting, flips ? !is_on(explorer, setting) : !off);
    return true;
}

static void describe_setting(struct explorer *explorer, enum setting setting, struct text *out) {
    const char *objdump = explorer->code_paths.objdump;
    text_addf(out, "%s%s", !settings[setting].value && !is_on(explorer, setting) ? "no" : "",
              settings[setting].name);
    if (setting == SETTING_COSTS)
        text_addf(out, "=%s", cost_styles[explorer->settings.style.costs]);
    else if (setting == SETTING_PRECISION)
        text_addf(out, "=%d", explorer->settings.style.precision);
    else if (setting == SETTING_ESCAPE_WAIT)
        text_addf(out, "=%d", explorer->settings.escape_wait);
    else if (setting == SETTING_OBJDUMP)
        text_addf(out, "=%s", objdump ? objdump : "objdump");
}

void settings_describe(struct explorer *explorer, struct text *out) {
    struct text now = {0};
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        text_clear(&now);
        describe_setting(explorer, setting, &now);
        text_addf(out, "  %-20s  %s\n", now.data, settings[setting].help);
    }
    text_free(&now);
}

bool settings_change(struct explorer *explorer, const char *words, struct text *error) {
    if (!*words) {
        struct text page = {0};
        settings_describe(explorer, &page);
        show_page(explorer, "Settings", page.data, false);
        text_free(&page);
    }
    struct span rest = span_of(words);
    for (struct span word; (word = span_take_word(&rest)).length;)
        if (!change_one(explorer, word, error))
            return false;
    return true;
}
