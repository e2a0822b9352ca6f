// Loads arbitrary bytes and writes every report of what loaded. FUZZ_FORMAT keeps a run to one reader;
// with FUZZ_LIST set, the program only prints the formats' names.
#include "prowl/read/load.h"
#include "prowl/report/writers.h"
#include "prowl/view/views.h"

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { PIECE_BYTES = 512, ROWS = 20, WIDTH = 80 };

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    (void)argc, (void)argv;
    if (!getenv("FUZZ_LIST"))
        return 0;
    for (size_t i = 0; format_at(i); i++)
        puts(format_at(i)->name);
    exit(0);
}

static bool is_wanted(struct span bytes) {
    const char *wanted = getenv("FUZZ_FORMAT");
    struct diagnostics ignored = {0};
    struct input *input = input_from_memory(bytes, "", &ignored);
    const struct format *format = format_recognise(input_head(input));
    input_close(input);
    diagnostics_free(&ignored);
    return format && (!wanted || strcmp(format->name, wanted) == 0);
}

// The input's hash picks the choices, so that a finding repeats from its file alone.
static const struct result *choose(struct loaded *loaded, uint64_t dice) {
    const struct events *events = &loaded->profile->events;
    struct choices choices = {0};
    choices_add(&choices, RULE_EVENT, events->list.items[(dice >> 32) % events->list.count].name);
    for (enum rule_kind kind = RULE_NO_CYCLES; kind < RULE_KINDS; kind++)
        if (hash_mix(dice, kind) % 3 == 0)
            choices_add(&choices, kind, "");
    if ((dice & 48) == 0)
        choices_add(&choices, (enum rule_kind)(RULE_FOCUS + (dice >> 8) % 3), "a");
    if ((dice & 192) == 0)
        choices_add(&choices, RULE_RANGE, "2us..5ms");
    const struct result *result = result_new(loaded, &choices, &(struct code_paths){0});
    choices_free(&choices);
    return result;
}

static void write_reports(const struct result *result, uint64_t dice) {
    FILE *out = fopen("/dev/null", "we");
    struct query query = QUERY_DEFAULT;
    query.grouping = (enum grouping)((dice >> 16) % (GROUP_CYCLE + 1));
    query.sort = (enum sort_key)((dice >> 20) % (SORT_LOCATION + 1));
    struct report_request request = {
        NULL, (enum report_format)((dice >> 24) % 3), ROWS, WIDTH, {COST_BOTH, 1, CHARSET_UTF8}};
    for (size_t i = 0; view_at(i); i++) {
        request.view = view_at(i)->name;
        report_write(out, result, &query, &request);
    }
    for (size_t i = 0; export_at(i); i++) {
        request.view = export_at(i)->name;
        report_write(out, result, &query, &request);
    }
    fclose(out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct span bytes = {(const char *)data, size};
    if (!is_wanted(bytes))
        return 0;
    uint64_t dice = hash_span(bytes);
    struct diagnostics diagnostics = {0};
    struct profile *profile =
        load_bytes(bytes, (struct read_tuning){1, dice >> 63 ? PIECE_BYTES : 0}, &diagnostics);
    if (profile) {
        struct loaded *loaded = loaded_new(profile, &diagnostics);
        const struct result *result = choose(loaded, dice);
        loaded_release(loaded);
        write_reports(result, dice);
        result_release(result);
    }
    diagnostics_free(&diagnostics);
    return 0;
}
