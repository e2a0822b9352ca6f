#include "prowl/read/runtimes/jfr_names.h"

enum { MOST_EARLIER_BYTES = 16 << 20 };

static struct profile *profile_of(const struct jfr_names *names) {
    return names->sampling.reader->profile;
}

// It lasts until the next one.
static struct span text_of(struct jfr_names *names, const struct jfr_object *object, enum jfr_role role) {
    text_clear(&names->text);
    jfr_add_text(&names->text, &names->chunk, object, role);
    return text_span(&names->text);
}

static void put_dots_for_slashes(struct text *text) {
    for (size_t i = 0; i < text->length; i++)
        if (text->data[i] == '/')
            text->data[i] = '.';
}

// Stacks

// FUNCTION_HIDDEN for the glue of lambdas and method handles, which Java's own stack traces leave out too.
static uint32_t make_function(struct jfr_names *names, const struct jfr_constant *constant) {
    struct profile *profile = profile_of(names);
    struct jfr_object method = jfr_open(&names->chunk, constant);
    if (method.values[JFR_HIDDEN])
        return FUNCTION_HIDDEN;
    // async-profiler gives native code a descriptor that no method can have, and its library as the class.
    bool is_native = span_ends_with(text_of(names, &method, JFR_DESCRIPTOR), ")L;");
    struct span class = text_of(names, &method, JFR_TYPE);
    if (is_native || !class.length) {
        string_id object = profile_intern(profile, class);
        return sampling_function(profile, profile_intern(profile, text_of(names, &method, JFR_NAME)), object,
                                 0);
    }
    struct text file = {0};
    text_add_span(&file, span_take_until(&class, '$'));
    text_add(&file, ".java");
    put_dots_for_slashes(&names->text);
    text_add_char(&names->text, '.');
    jfr_add_text(&names->text, &names->chunk, &method, JFR_NAME);
    struct function function = {.name = profile_intern(profile, text_span(&names->text))};
    function.file = profile_intern(profile, text_span(&file));
    text_free(&file);
    return profile_function(profile, function);
}

static void forget_earlier(struct jfr_names *names) {
    strings_free(&names->earlier.bytes);
    id_map_free(&names->earlier.methods);
    VEC_FREE(&names->earlier.nodes);
    VEC_FREE(&names->earlier.functions);
    names->earlier.size = 0;
}

static uint32_t function_of(struct jfr_names *names, struct jfr_constant *method) {
    uint32_t unkept = NO_ID, *function = method ? &method->made[JFR_AS_FUNCTION] : &unkept;
    return *function != NO_ID ? *function : (*function = make_function(names, method));
}

static void add_frame(struct jfr_names *names, const struct jfr_object *frame) {
    struct profile *profile = profile_of(names);
    uint32_t function = function_of(names, jfr_follow(&names->chunk, frame, JFR_METHOD));
    if (id_map_intern(&names->earlier.methods, (uint64_t)frame->values[JFR_METHOD]) ==
        names->earlier.functions.count)
        VEC_PUSH(&names->earlier.functions, function);
    string_id file = profile->functions.items[function].file;
    struct frame place = {function, file, .line = file ? known_line(frame->values[JFR_LINE]) : 0};
    if (function != FUNCTION_HIDDEN)
        VEC_PUSH(&names->frames, stacks_frame(&profile->stacks, place));
}

static uint32_t decode_stack(struct jfr_names *names, const struct jfr_constant *constant) {
    struct jfr_object stack = jfr_open(&names->chunk, constant), frame = {0};
    names->has_truncated_stacks |= stack.values[JFR_TRUNCATED] != 0;
    struct cursor frames;
    size_t depth = jfr_items(&names->chunk, &stack, JFR_FRAMES, &frames, &frame.type);
    names->frames.count = 0;
    for (depth = reader_allows_depth(names->sampling.reader, depth, 0) ? depth : 0; depth--;) {
        jfr_take_object(&names->chunk, &frames, &frame);
        add_frame(names, &frame);
    }
    return sampling_stack(&names->sampling, names->frames.items, names->frames.count);
}

static uint32_t make_stack(struct jfr_names *names, const struct jfr_constant *constant) {
    if (names->earlier.size > MOST_EARLIER_BYTES)
        forget_earlier(names);
    size_t id = strings_intern(&names->earlier.bytes, constant->bytes);
    if (id > names->earlier.nodes.count) {
        uint32_t node = decode_stack(names, constant);
        VEC_PUSH(&names->earlier.nodes, node);
        names->earlier.size += constant->bytes.length;
    }
    return names->earlier.nodes.items[id - 1];
}

// All stacks are made at once: in the order of their bytes that is much faster than in that of the records.
void jfr_make_stacks(struct jfr_names *names) {
    const struct jfr_type *methods = jfr_find_type(&names->chunk, "jdk.types.Method"),
                          *stacks = jfr_find_type(&names->chunk, "jdk.types.StackTrace");
    for (size_t i = 0; methods && i < methods->keys.count; i++) {
        uint32_t known = id_map_find(&names->earlier.methods, methods->keys.keys[i]);
        if (known < names->earlier.functions.count &&
            names->earlier.functions.items[known] != function_of(names, &methods->constants.items[i]))
            forget_earlier(names);
    }
    size_t count = stacks ? stacks->keys.count : 0;
    names->first_key = UINT64_MAX;
    for (size_t i = 0; i < count; i++)
        names->first_key = MIN(names->first_key, stacks->keys.keys[i]);
    names->by_key.count = 0;
    VEC_RESIZE(&names->by_key, 2 * count);
    for (size_t i = 0; i < count; i++) {
        struct jfr_constant *stack = &stacks->constants.items[i];
        stack->made[JFR_AS_STACK] = make_stack(names, stack);
        if (stacks->keys.keys[i] - names->first_key < names->by_key.count)
            names->by_key.items[stacks->keys.keys[i] - names->first_key] = stack->made[JFR_AS_STACK];
    }
}

uint32_t jfr_stack(struct jfr_names *names, const struct jfr_object *record) {
    uint64_t index = (uint64_t)record->values[JFR_STACK] - names->first_key;
    if (index < names->by_key.count && names->by_key.items[index])
        return names->by_key.items[index];
    const struct jfr_constant *stack = jfr_follow(&names->chunk, record, JFR_STACK);
    return stack && stack->made[JFR_AS_STACK] != NO_ID ? stack->made[JFR_AS_STACK]
                                                       : sampling_stack(&names->sampling, NULL, 0);
}

// Threads

// Virtual threads have no id in the system, and may be millions, so they share a part.
static uint32_t make_part(struct jfr_names *names, const struct jfr_constant *constant) {
    struct jfr_object thread = jfr_open(&names->chunk, constant);
    int64_t tid = constant ? thread.values[JFR_TID] : -1;
    struct span name =
        thread.values[JFR_VIRTUAL] ? SPAN("virtual threads") : text_of(names, &thread, JFR_NAME);
    if (!name.length)
        name = constant ? text_of(names, &thread, JFR_OS_NAME) : SPAN("[unknown]");
    // The first name stays, or `main` would end as DestroyJavaVM.
    bool is_known = id_map_find(&names->sampling.threads, (uint64_t)tid) != NO_ID;
    return sampling_thread(&names->sampling, tid, -1, is_known ? SPAN("") : name);
}

uint32_t jfr_part(struct jfr_names *names, const struct jfr_object *record) {
    struct jfr_constant *thread = jfr_follow(&names->chunk, record, JFR_THREAD);
    uint32_t unkept = NO_ID, *part = thread ? &thread->made[JFR_AS_PART] : &unkept;
    return *part != NO_ID ? *part : (*part = make_part(names, thread));
}

// Labels

// The JVM writes String[][] as "[[Ljava/lang/String;", and byte[] as "[B".
static string_id class_in_java(struct jfr_names *names) {
    static const char letters[] = "BCDFIJSZ";
    static const char *const primitives[] = {"byte", "char", "double", "float",
                                             "int",  "long", "short",  "boolean"};
    put_dots_for_slashes(&names->text);
    struct span name = text_span(&names->text);
    size_t dimensions = strspn(name.data, "[");
    name = span_from(name, dimensions);
    const char *letter =
        dimensions && name.length == 1 ? memchr(letters, *name.data, COUNT_OF(primitives)) : NULL;
    if (letter)
        name = span_of(primitives[letter - letters]);
    else if (dimensions && span_drop_suffix(&name, ";"))
        span_skip(&name, "L");
    struct text java = {0};
    text_add_span(&java, name);
    text_add_repeated(&java, "[]", dimensions);
    string_id id = profile_intern(profile_of(names), text_span(&java));
    text_free(&java);
    return id;
}

static uint32_t label_of(struct jfr_names *names, const struct jfr_object *record, enum jfr_role role,
                         const char *key) {
    struct jfr_constant *constant = jfr_follow(&names->chunk, record, role);
    if (!constant || constant->made[JFR_AS_LABEL] != NO_ID)
        return constant ? constant->made[JFR_AS_LABEL] : 0;
    struct profile *profile = profile_of(names);
    struct span value = text_of(names, record, role);
    struct label label = {.key = profile_intern(profile, span_of(key))};
    label.value = role == JFR_CLASS ? class_in_java(names) : profile_intern(profile, value);
    return constant->made[JFR_AS_LABEL] = label_sets_intern(&profile->labels, &label, label.value != 0);
}

uint32_t jfr_labels(struct jfr_names *names, const struct jfr_object *record) {
    if (jfr_has(record, JFR_STATE))
        return label_of(names, record, JFR_STATE, "state");
    uint32_t class = label_of(names, record, JFR_CLASS, "class");
    return label_sets_join(&profile_of(names)->labels, class, label_of(names, record, JFR_HOLDER, "holder"));
}

void jfr_names_finish(struct jfr_names *names) {
    if (names->has_truncated_stacks)
        reader_note(names->sampling.reader,
                    "some stacks lack their outer frames; to record more of them, run java with "
                    "-XX:FlightRecorderOptions:stackdepth=1024");
    sampling_finish(&names->sampling, NO_ID);
    text_free(&names->text);
    VEC_FREE(&names->frames);
    forget_earlier(names);
    VEC_FREE(&names->by_key);
}
