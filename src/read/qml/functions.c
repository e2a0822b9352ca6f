// Makes functions of range types. Qt's own display names are only "file:line", so the names are built here.
#include "prowl/read/qml/build.h"

#include <inttypes.h>

static const struct {
    const char *verb;
    enum function_kind kind;
} range_kinds[] = {
    [QML_PAINTING] = {"paint", FUNCTION_PAINTING},  [QML_COMPILING] = {"compile", FUNCTION_COMPILING},
    [QML_CREATING] = {"create", FUNCTION_CREATING}, [QML_BINDING] = {"binding", FUNCTION_BINDING},
    [QML_SIGNAL] = {"signal", FUNCTION_SIGNAL},     [QML_JAVASCRIPT] = {"js", FUNCTION_JAVASCRIPT},
};

// The functions on one line that have the same name.
struct namesakes {
    uint32_t column; // of the first
    bool several;
};

struct namer {
    struct qml_trace *trace;
    struct id_map lines;   // numbers (URL, line)
    struct id_map scripts; // numbers the places that have a named JavaScript function
    VEC(string_id) script_names;
    struct id_map names; // numbers (name, URL)
    VEC(struct namesakes) namesakes;
    struct text name;
};

string_id qml_file_of(struct profile *profile, string_id url) {
    struct span rest = strings_span(&profile->strings, url);
    if (!span_skip(&rest, "file://"))
        return url;
    struct text path = {0};
    text_add_unescaped(&path, rest);
    string_id file = profile_intern(profile, text_span(&path));
    text_free(&path);
    return file;
}

static struct span string_of(const struct namer *namer, string_id id) {
    return strings_span(&namer->trace->profile->strings, id);
}

static uint64_t place_of(struct namer *namer, const struct qml_type *type) {
    return id_pair(id_map_intern(&namer->lines, id_pair(type->url, type->line)), type->column);
}

static void collect_script_names(struct namer *namer) {
    VEC_EACH (const struct qml_type, type, &namer->trace->types) {
        if (type->kind != QML_JAVASCRIPT || !type->details ||
            span_is(string_of(namer, type->details), "%entry"))
            continue;
        if (id_map_intern(&namer->scripts, place_of(namer, type)) == namer->script_names.count)
            VEC_PUSH(&namer->script_names, type->details);
    }
}

// Qt doesn't say which property or signal it is, but the function compiled for it is named after that.
// Failing that, Qt Creator has saved the source text, which starts with the name.
static struct span member_name(struct namer *namer, const struct qml_type *type) {
    uint32_t script = id_map_find(&namer->scripts, place_of(namer, type));
    if (script < namer->script_names.count) {
        struct span name = string_of(namer, namer->script_names.items[script]);
        span_skip(&name, "expression for ");
        return name;
    }
    struct span source = string_of(namer, type->details);
    return span_trim(span_take_until(&source, ':'));
}

static struct span label_of(struct namer *namer, const struct qml_type *type, string_id file) {
    switch (type->kind) {
    case QML_COMPILING:
        return span_basename(string_of(namer, file));
    case QML_CREATING:
        return span_basename(string_of(namer, type->details));
    case QML_BINDING:
    case QML_SIGNAL:
        return member_name(namer, type);
    case QML_JAVASCRIPT:
        return type->details ? string_of(namer, type->details) : SPAN("<anonymous>");
    default:
        return SPAN("");
    }
}

static struct function function_of(struct namer *namer, const struct qml_type *type, bool show_column) {
    struct function function = {.file = qml_file_of(namer->trace->profile, type->url),
                                .kind = range_kinds[type->kind].kind};
    struct text *name = &namer->name;
    struct span label = qml_label(label_of(namer, type, function.file));
    text_addf(name, "%s%s", range_kinds[type->kind].verb, label.length ? " " : "");
    text_add_span(name, label);
    if (type->url && type->kind != QML_COMPILING && type->kind != QML_PAINTING) {
        function.line = type->line;
        function.column = type->column;
        text_add(name, " (");
        text_add_span(name, span_basename(string_of(namer, function.file)));
        text_addf(name, ":%" PRIu32, type->line);
        if (show_column)
            text_addf(name, ":%" PRIu32, type->column);
        text_add_char(name, ')');
    }
    function.name = qml_take_text(namer->trace, name);
    return function;
}

// Counts the type among its namesakes.
static bool has_namesakes(struct namer *namer, const struct qml_type *type) {
    struct function function = function_of(namer, type, false);
    uint32_t id = id_map_intern(&namer->names, id_pair(function.name, type->url));
    if (id >= namer->namesakes.count)
        VEC_PUSH(&namer->namesakes, (struct namesakes){.column = function.column});
    struct namesakes *namesakes = &namer->namesakes.items[id];
    namesakes->several |= namesakes->column != function.column;
    return namesakes->several;
}

void qml_name_functions(struct qml_trace *trace) {
    struct namer namer = {.trace = trace};
    collect_script_names(&namer);
    VEC_EACH (const struct qml_type, type, &trace->types)
        if (qml_is_range(type->kind))
            has_namesakes(&namer, type);
    VEC_EACH (struct qml_type, type, &trace->types) {
        if (!type->has_ranges)
            continue;
        struct function function = function_of(&namer, type, has_namesakes(&namer, type));
        type->frame = profile_function_frame(trace->profile, profile_function(trace->profile, function));
    }
    id_map_free(&namer.lines);
    id_map_free(&namer.scripts);
    id_map_free(&namer.names);
    VEC_FREE(&namer.script_names);
    VEC_FREE(&namer.namesakes);
    text_free(&namer.name);
}
