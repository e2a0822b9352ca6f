#include "prowl/cli/options.h"

#include "prowl/cli/sampling.h"

#include <getopt.h>

// getopt_long's value for a row that has no letter is this plus its index.
enum { FIRST_ROW_VALUE = 256 };

struct getopt_tables {
    VEC(struct option) names;
    struct text letters;
};

static int row_value(size_t index) {
    char letter = option_at(index)->letter;
    return letter ? letter : FIRST_ROW_VALUE + (int)index;
}

static struct getopt_tables make_tables(void) {
    struct getopt_tables tables = {0};
    text_add(&tables.letters, ":");
    const struct option_row *row;
    for (size_t index = 0; (row = option_at(index)); index++) {
        int takes = row->argument ? required_argument : no_argument;
        if (option_argument_is_optional(row))
            takes = optional_argument;
        if (row->name)
            VEC_PUSH(&tables.names, (struct option){row->name, takes, NULL, row_value(index)});
        if (row->letter)
            text_addf(&tables.letters, "%c%s", row->letter, row->argument ? ":" : "");
    }
    VEC_PUSH(&tables.names, (struct option){0});
    return tables;
}

static bool apply(struct options *options, const struct option_row *row, const char *argument,
                  struct text *error) {
    void *member = (char *)options + row->offset;
    if (row->action == SET_FLAG)
        *(bool *)member = true;
    else if (row->action == SET_STRING)
        *(const char **)member = argument;
    else if (row->action == ADD_STRING)
        VEC_PUSH((string_vec *)member, alloc_string(argument));
    else if (row->action == ADD_RULE)
        choices_add(&options->choices, (enum rule_kind)row->offset, argument ? argument : "");
    return row->action != CALL || row->parse(options, argument, error);
}

static bool take_option(struct options *options, int value, const char *typed, struct text *error) {
    if (value == ':')
        return text_fail(error, "%s needs a value", typed);
    for (size_t index = 0; option_at(index); index++)
        if (row_value(index) == value)
            return apply(options, option_at(index), optarg, error);
    if (optopt >= FIRST_ROW_VALUE)
        return text_fail(error, "%s takes no value", typed);
    if (optopt)
        return text_fail(error, "unknown option -%c", optopt);
    return text_fail(error, "unknown or ambiguous option %s", typed);
}

static bool check_combination(const struct options *options, struct text *error) {
    bool scales = choices_find(&options->choices, RULE_SCALE_BASE);
    if (!options->load.baselines.count && (options->budgets.count || scales))
        return text_fail(error, "%s needs --base FILE", scales ? "--scale-base" : "--fail-over");
    return true;
}

bool options_parse(struct options *options, int count, char **arguments, struct text *error) {
    *options = (struct options){.query = QUERY_DEFAULT, .report.style.precision = 1};
    struct getopt_tables tables = make_tables();
    bool valid = true;
    for (int value; valid && (value = getopt_long(count, arguments, tables.letters.data, tables.names.items,
                                                  NULL)) != -1;)
        valid = take_option(options, value, arguments[optind - 1], error);
    for (int i = optind; i < count; i++)
        VEC_PUSH(&options->load.names, alloc_string(arguments[i]));
    VEC_FREE(&tables.names);
    text_free(&tables.letters);
    return valid && check_combination(options, error) && check_sampling(options, error);
}

void options_free(struct options *options) {
    string_vec_free(&options->load.names);
    string_vec_free(&options->load.baselines);
    string_vec_free(&options->budgets);
    string_vec_free(&options->commands);
    VEC_FREE(&options->sampling.pids);
    choices_free(&options->choices);
    code_paths_free(&options->code_paths);
}
