// What Python's cProfile, profile and pstats save: a dictionary from (file, line, name) to (primitive calls,
// calls, self, inclusive, callers). That is a call graph, with all of a function's cost on its first line.
#include "prowl/model/graph.h"
#include "prowl/read/runtimes/formats.h"
#include "prowl/read/runtimes/marshal.h"

enum { KEY_FILE, KEY_LINE, KEY_NAME };
enum { ENTRY_CALLS = 1, ENTRY_SELF, ENTRY_INCLUSIVE, ENTRY_CALLERS };
// A caller's two counts are the other way round.
enum { CALLER_CALLS = 0, CALLER_INCLUSIVE = 3 };
enum { LONGEST_BUILT_IN = 1000 };

struct cprofile {
    struct reader *reader;
    struct marshal marshal;
    struct graph_writer writer;
    id_vec ids; // of functions and files, by the writer's numbers
    size_t callers_seen;
    bool is_sampled, has_estimates;
};

struct call {
    uint32_t caller;
    int64_t count, inclusive;
};

// A dictionary whose first key is a tuple of three.
static bool recognise(struct span head) {
    struct cursor cursor = {.rest = head};
    int outer = cursor_u8(&cursor) & 0x7f, key = cursor_u8(&cursor) & 0x7f;
    return outer == '{' && (key == ')' || key == '(') && cursor_u8(&cursor) == 3;
}

// The members of a tuple that has a string, number or dictionary for each s, n or d of `shape`; else NULL.
static const struct marshal_value *match(const struct cprofile *file, const struct marshal_value *tuple,
                                         const char *shape) {
    static const char letters[MARSHAL_DICTIONARY + 1] = {
        [MARSHAL_STRING] = 's', [MARSHAL_NUMBER] = 'n', [MARSHAL_DICTIONARY] = 'd'};
    const struct marshal_value *members = marshal_members(&file->marshal, tuple);
    bool matches = tuple->kind == MARSHAL_TUPLE && tuple->count == strlen(shape);
    for (size_t i = 0; matches && shape[i]; i++)
        matches = letters[members[i].kind] == shape[i];
    return matches ? members : NULL;
}

// Rounds to the nearest.
static bool to_integer(long double number, int64_t *integer) {
    bool fits = number > -0x1p62L && number < 0x1p62L;
    *integer = fits ? (int64_t)(number + (number < 0 ? -0.5L : 0.5L)) : 0;
    return fits;
}

static bool to_nanoseconds(const struct marshal_value *seconds, int64_t *nanoseconds) {
    return to_integer((double)seconds->number * 1e9, nanoseconds);
}

// NO_ID if it is no key. Built-ins are named as pstats prints them.
static uint32_t function_of(const struct cprofile *file, const struct marshal_value *tuple) {
    struct profile *profile = file->reader->profile;
    const struct marshal_value *key = match(file, tuple, "sns");
    int64_t line;
    if (!key || !to_integer(key[KEY_LINE].number, &line))
        return NO_ID;
    struct function function = {key[KEY_NAME].string, key[KEY_FILE].string, .line = known_line(line)};
    struct span name = strings_span(&profile->strings, function.name);
    if (span_is(strings_span(&profile->strings, function.file), "~"))
        function.file = 0;
    if (!function.file && name.length < LONGEST_BUILT_IN && span_skip(&name, "<") &&
        span_drop_suffix(&name, ">")) {
        struct text braced = {0};
        text_addf(&braced, "{%.*s}", (int)name.length, name.data);
        function.name = profile_intern(profile, text_span(&braced));
        text_free(&braced);
    }
    return profile_function(profile, function);
}

static void write_record(struct cprofile *file, enum packed_kind kind, uint32_t function, uint32_t callee,
                         const int64_t *values) {
    const struct function *declared = &file->reader->profile->functions.items[function];
    uint32_t first = (uint32_t)file->ids.count, ids[] = {function, declared->file, callee};
    VEC_APPEND(&file->ids, ids, COUNT_OF(ids));
    struct packed_names names = {first, first + 1, .target = first + 2};
    size_t count = kind == PACKED_CALL ? 2 : 1;
    graph_count(&file->writer, kind, names, values, count);
    packed_write(&file->writer.places, kind, names, (struct position){.line = declared->line}, values, count);
}

// `profile` gives only the count, and then the time is -1.
static bool parse_call(const struct cprofile *file, const struct marshal_value *pair, struct call *call) {
    const struct marshal_value *figures = match(file, &pair[1], "nnnn");
    *call = (struct call){function_of(file, &pair[0]), .inclusive = -1};
    if (figures ? !to_nanoseconds(&figures[CALLER_INCLUSIVE], &call->inclusive)
                : pair[1].kind != MARSHAL_NUMBER)
        return false;
    return call->caller != NO_ID &&
           to_integer((figures ? &figures[CALLER_CALLS] : &pair[1])->number, &call->count) &&
           call->count >= 0;
}

static bool add_entry(struct cprofile *file, const struct marshal_value *pair) {
    const struct marshal_value *entry = match(file, &pair[1], "nnnnd");
    uint32_t function = function_of(file, &pair[0]);
    int64_t count, self, inclusive, from_all = 0, from_others = 0;
    bool is_sound = entry && function != NO_ID && to_integer(entry[ENTRY_CALLS].number, &count) &&
                    to_nanoseconds(&entry[ENTRY_SELF], &self) &&
                    to_nanoseconds(&entry[ENTRY_INCLUSIVE], &inclusive);
    // No profile shares its callers, and one that did could have any number of calls in a few bytes.
    if (!is_sound || (file->callers_seen += entry[ENTRY_CALLERS].count) > file->marshal.members.count)
        return false;
    const struct marshal_value *callers = marshal_members(&file->marshal, &entry[ENTRY_CALLERS]);
    VEC(struct call) calls = {0};
    for (size_t i = 0; i < entry[ENTRY_CALLERS].count; i += 2) {
        struct call call;
        if (!parse_call(file, &callers[i], &call)) {
            is_sound = false;
            continue;
        }
        VEC_PUSH(&calls, call);
        from_all = saturated_sum(from_all, call.count);
        from_others = saturated_sum(from_others, call.caller == function ? 0 : call.count);
    }
    write_record(file, PACKED_SELF, function, function, &self);
    // What ran before the profiler started is no caller, but its calls count.
    struct cost_rows *rows = &file->writer.rows;
    rows->values.items[file->writer.self_row * rows->width + COLUMN_CALLS] =
        MAX(saturated_difference(count, from_all), 0);
    VEC_EACH (struct call, call, &calls) {
        file->has_estimates |= call->inclusive == -1;
        if (call->inclusive == -1)
            call->inclusive =
                call->caller == function ? 0 : checked_share(inclusive, call->count, from_others);
        write_record(file, PACKED_CALL, call->caller, function, (int64_t[]){call->count, call->inclusive});
    }
    VEC_FREE(&calls);
    return is_sound;
}

static void add_entries(struct cprofile *file, const struct marshal_value *dictionary) {
    struct profile *profile = file->reader->profile;
    const struct marshal_value *pairs = marshal_members(&file->marshal, dictionary);
    for (size_t i = 0; i < dictionary->count; i += 2) {
        // Python's sampling profiler marks its files, whose counts are of samples.
        const struct marshal_value *mark = match(file, &pairs[i], "s");
        if (mark && span_is(strings_span(&profile->strings, mark->string), "__sampled__"))
            file->is_sampled = true;
        else if (!add_entry(file, &pairs[i]))
            reader_warn(file->reader, 0,
                        "entry %zu is not a function with its costs and callers; costs are missing",
                        i / 2 + 1);
    }
}

static void add_part(struct cprofile *file) {
    struct profile *profile = file->reader->profile;
    uint32_t event = reader_event(file->reader, SPAN("time"), "ns");
    uint32_t id = event == NO_ID ? NO_ID : reader_part(file->reader);
    if (id == NO_ID)
        return;
    struct part *part = &profile->parts.items[id];
    part->graph = graph_new(&event, 1);
    part->counts_calls = !file->is_sampled;
    graph_add_batch(profile, part->graph, &file->writer, &file->ids);
    profile_suggest_event(profile, event);
    if (file->has_estimates)
        reader_warn(file->reader, 0,
                    "has no time for each caller, so inclusive costs are estimated from the counts; "
                    "`python -m cProfile` records it");
}

static void read_cprofile(struct reader *reader) {
    byte_vec bytes = {0};
    input_read_up_to(reader->input, &bytes, SIZE_MAX);
    struct cprofile file = {reader,
                            {.cursor.rest = {bytes.items, bytes.count}, .strings = &reader->profile->strings},
                            .writer.rows.width = COLUMN_COSTS + 1};
    struct marshal_value dictionary = marshal_take(&file.marshal);
    const struct cursor *cursor = &file.marshal.cursor;
    if (cursor->failed || cursor->rest.length)
        reader_warn(reader, 0, "is cut or damaged at byte %td; only the %zu functions before it were read",
                    cursor->rest.data - bytes.items, dictionary.count / 2);
    add_entries(&file, &dictionary);
    if (file.ids.count)
        add_part(&file);
    graph_writer_free(&file.writer);
    marshal_free(&file.marshal);
    VEC_FREE(&file.ids);
    VEC_FREE(&bytes);
}

const struct format cprofile_format = {"cProfile", .recognise = recognise, .read = read_cprofile};
