// Every option, with its help and its effect.
#include "prowl/cli/budget.h"
#include "prowl/cli/options.h"
#include "prowl/cli/sampling.h"
#include "prowl/view/result.h"

enum { MOST_JOBS = 256 };

static bool parse_report(struct options *options, const char *argument, struct text *error) {
    options->report.view = argument ? argument : "functions";
    return report_exists(options->report.view) || text_fail(error, "there is no view '%s'", argument);
}

static bool parse_format(struct options *options, const char *argument, struct text *error) {
    static const char *const formats[] = {
        [REPORT_TEXT] = "text", [REPORT_TSV] = "tsv", [REPORT_JSON] = "json"};
    for (enum report_format format = 0; format < COUNT_OF(formats); format++) {
        if (strcmp(argument, formats[format]) == 0) {
            options->report.format = format;
            options->format_given = true;
            return true;
        }
    }
    return text_fail(error, "there is no format '%s'; choose text, tsv or json", argument);
}

static bool parse_limit(struct options *options, const char *argument, struct text *error) {
    int64_t limit = 0;
    options->limit_given = choose_number(span_of(argument), INT64_MAX, &limit, error);
    options->report.limit = (size_t)limit;
    return options->limit_given;
}

static bool parse_precision(struct options *options, const char *argument, struct text *error) {
    int64_t decimals = 0;
    bool valid = choose_number(span_of(argument), MOST_DECIMALS, &decimals, error);
    options->report.style.precision = (int)decimals;
    options->precision_given = true;
    return valid;
}

static bool parse_jobs(struct options *options, const char *argument, struct text *error) {
    int64_t jobs = 0;
    bool valid = choose_number(span_of(argument), MOST_JOBS, &jobs, error);
    options->jobs = (unsigned)jobs;
    return valid;
}

static bool parse_sort(struct options *options, const char *argument, struct text *error) {
    return choose_sort(&options->query, argument, error);
}

static bool parse_group(struct options *options, const char *argument, struct text *error) {
    return choose_grouping(&options->query, argument, error);
}

static bool set_cost_style(struct options *options, enum cost_style style) {
    options->report.style.costs = style;
    options->cost_style_given = true;
    return true;
}

static bool parse_absolute(struct options *options, const char *argument, struct text *error) {
    (void)argument, (void)error;
    return set_cost_style(options, COST_ABSOLUTE);
}

static bool parse_percent(struct options *options, const char *argument, struct text *error) {
    (void)argument, (void)error;
    return set_cost_style(options, COST_PERCENT);
}

static bool parse_mapping(struct options *options, const char *argument, struct text *error) {
    VEC_PUSH(&options->code_paths.mappings, alloc_string(argument));
    return (argument[0] != '=' && strchr(argument, '=')) || text_fail(error, "'%s' is not OLD=NEW", argument);
}

static bool parse_objdump(struct options *options, const char *argument, struct text *error) {
    (void)error;
    free(options->code_paths.objdump);
    options->code_paths.objdump = alloc_string(argument);
    return true;
}

static bool parse_symfs(struct options *options, const char *argument, struct text *error) {
    (void)error;
    free(options->code_paths.symfs);
    options->code_paths.symfs = alloc_string(argument);
    return true;
}

static bool parse_budget(struct options *options, const char *argument, struct text *error) {
    VEC_PUSH(&options->budgets, alloc_string(argument));
    return budget_is_valid(argument, error);
}

#define HEADING(text)                                                                                        \
    { .help = (text) }
#define FLAG(member) SET_FLAG, offsetof(struct options, member), NULL
#define STRING(member) SET_STRING, offsetof(struct options, member), NULL
#define LIST(member) ADD_STRING, offsetof(struct options, member), NULL
#define RULE(kind) ADD_RULE, RULE_##kind, NULL
#define PARSER(function) CALL, 0, function

static const struct option_row rows[] = {
    HEADING("Choosing the data"),
    {"event", 'e', "NAME", "the event to show", RULE(EVENT)},
    {"second-event", 'E', "NAME", "another event to show beside it", RULE(SECOND_EVENT)},
    {"define", 0, "FORMULA", "add a derived event: 'NAME = 10*A + B'", RULE(DEFINE)},
    {"function", 'f', "NAME", "select a function, by its name or part of it", STRING(function)},
    {"parts", 0, "LIST", "active parts, by row: 1,3-4", RULE(PARTS)},
    {"thread", 0, "LIST", "active parts, by thread id or name", RULE(THREADS)},
    {"range", 0, "FROM..TO", "time window: 1.5s..1800ms", RULE(RANGE)},
    {"last", 0, "DURATION", "time window that ends at the newest sample: 5s", RULE(LAST)},
    {"focus", 0, "RE", "keep the stacks with a matching function", RULE(FOCUS)},
    {"ignore", 0, "RE", "drop the stacks with a matching function", RULE(IGNORE)},
    {"hide", 0, "RE", "give matching functions' cost to their callers", RULE(HIDE)},
    {"label", 0, "KEY=VALUE", "keep the costs with that label; != drops them", RULE(LABEL)},
    {"split", 0, "KEY", "make a function of each value of that label", RULE(SPLIT)},
    {"merge-lines", 0, NULL, "show frames that differ only by line as one", RULE(MERGE_LINES)},
    {"hide-kernel", 0, NULL, "give kernel frames' cost to their callers", RULE(HIDE_KERNEL)},
    {"hide-allocators", 0, NULL, "give malloc, new and std:: costs to callers", RULE(HIDE_ALLOCATORS)},
    {"fold-recursion", 0, NULL, "show direct recursion as one frame", RULE(FOLD_RECURSION)},
    {"merge-templates", 0, NULL, "show a template's instantiations as one", RULE(MERGE_TEMPLATES)},
    {"inline", 0, NULL, "show inlined code as functions of its own", RULE(INLINE)},
    {"no-cycles", 0, NULL, "don't collapse recursive cycles", RULE(NO_CYCLES)},
    HEADING("Sampling a process"),
    {"pid", 'p', "LIST", "sample running processes and their children", PARSER(parse_pids)},
    {"run", 0, NULL, "start the command after --, and sample it", FLAG(runs)},
    {"duration", 0, "TIME", "stop after that long: 10s", PARSER(parse_duration)},
    {"frequency", 0, "HZ", "samples a second in each running thread", PARSER(parse_frequency)},
    {"unwind", 0, "HOW", "find callers by fp (frame pointers) or dwarf", PARSER(parse_unwind)},
    {"save", 0, "FILE", "also write the samples as a perf.data", STRING(sampling.save)},
    HEADING("Showing it"),
    {"sort", 's', "KEY", "self, inclusive, calls, name or location", PARSER(parse_sort)},
    {"group", 0, "KIND", "object, file, class or cycle", PARSER(parse_group)},
    {"absolute", 0, NULL, "write costs in the event's unit", PARSER(parse_absolute)},
    {"percent", 0, NULL, "write costs as percentages", PARSER(parse_percent)},
    {"relative", 0, NULL, "percentages of the parent, not of the total", FLAG(query.relative)},
    {"precision", 0, "N", "decimals of a percentage", PARSER(parse_precision)},
    {"ascii", 0, NULL, "use ASCII characters only", FLAG(ascii)},
    HEADING("Sources and binaries"),
    {"source-dir", 'I', "DIR", "look for sources and binaries here too", LIST(code_paths.directories)},
    {"map-path", 0, "OLD=NEW", "look under NEW for paths recorded under OLD", PARSER(parse_mapping)},
    {"symfs", 0, "DIR", "look for binaries and debug files under DIR first", PARSER(parse_symfs)},
    {"objdump", 0, "PROGRAM", "the disassembler, perhaps with arguments", PARSER(parse_objdump)},
    HEADING("Before and after"),
    {"base", 0, "FILE", "compare with this baseline", LIST(load.baselines)},
    {"scale-base", 0, NULL, "scale the baseline to the same total", RULE(SCALE_BASE)},
    {"fail-over", 0, "[NAME=]N%", "exit 3 if the total, or a function, grew more", PARSER(parse_budget)},
    HEADING("Reports"),
    {"report", 0, "[VIEW]", "print a view instead of opening the explorer", PARSER(parse_report)},
    {"format", 0, "FORMAT", "text, tsv or json", PARSER(parse_format)},
    {"limit", 'n', "N", "at most N rows; 0 for all", PARSER(parse_limit)},
    {"track", 0, "NAME", "only the tracks whose name contains NAME", STRING(query.track)},
    {"output", 'o', "FILE", "write the report to a new file", STRING(output)},
    {"force", 0, NULL, "replace the output; pass a budget with warnings", FLAG(force)},
    HEADING("The explorer"),
    {"command", 'c', "COMMAND", "run a command as if typed after ':'", LIST(commands)},
    {"config", 0, "FILE", "read this config file instead of the usual", STRING(config)},
    {"watch", 0, NULL, "reload when the files change or dumps appear", FLAG(watch)},
    {"no-mouse", 0, NULL, "leave the mouse to the terminal", FLAG(no_mouse)},
    HEADING("Other"),
    {"jobs", 'j', "N", "working threads; 0 for all cores", PARSER(parse_jobs)},
    {"help", 'h', NULL, "show this help", FLAG(help)},
    {"version", 'V', NULL, "show the version", FLAG(version)},
};

const struct option_row *option_at(size_t index) {
    return index < COUNT_OF(rows) ? &rows[index] : NULL;
}
