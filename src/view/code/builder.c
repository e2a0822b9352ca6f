#include "prowl/view/code/builder.h"

#include "prowl/base/checked.h"
#include "prowl/base/sort.h"
#include "prowl/base/visible.h"
#include "prowl/model/costs/interrupts.h"
#include "prowl/view/format.h"

#include <inttypes.h>

enum { EXIT_INDENT = 2, DEEPEST_INDENT = 24 };

static const char *keep(struct listing_builder *builder, struct span text) {
    return arena_copy(&builder->listing->texts, text);
}

struct entry *listing_add(struct listing_builder *builder, enum entry_kind kind,
                          struct annotated_place annotated, struct span text) {
    VEC_PUSH(&builder->listing->entries,
             (struct entry){kind, annotated, keep(builder, text), .target = SIZE_MAX, .lane = -1});
    return VEC_LAST(&builder->listing->entries);
}

void listing_note_missing(struct listing_builder *builder, const char *problem, const char *tried) {
    bool is_brief = builder->query->interactive;
    if (tried[0] && is_brief)
        text_addf(&builder->listing->tried, "%s (tried %s)\n", problem, tried);
    if (tried[0] && !is_brief)
        text_addf(&builder->note, "%s (tried %s)\n", problem, tried);
    else
        text_addf(&builder->note, "%s\n", problem);
}

void listing_note_binary(struct listing_builder *builder, const char *lead_in, const struct object *binary) {
    struct text problem = {0}, tried = {0};
    // A newline in a name would start a line of its own.
    visible_add(&problem, text_span(&binary->problem), CHARSET_UTF8);
    visible_add(&tried, text_span(&binary->tried), CHARSET_UTF8);
    if (binary->state == OBJECT_FOUND)
        text_addf(&problem, "%s is not the build that was profiled: it has no code at these addresses",
                  object_shown_path(binary));
    text_add(&builder->note, lead_in);
    listing_note_missing(builder, text_string(&problem), text_string(&tried));
    text_free(&problem);
    text_free(&tried);
}

struct source *listing_source_of(struct listing_builder *builder, struct place place) {
    return place.file && place.line
               ? annotation_source(&builder->annotation, builder->annotation.lead, place.file)
               : NULL;
}

const char *listing_path(struct listing_builder *builder, string_id file, const struct source *source) {
    if (source && source->path)
        return keep(builder, span_of(source->path));
    return file ? code_cache_file_name(builder->annotation.code, file) : NULL;
}

struct entry *listing_add_line(struct listing_builder *builder, struct annotated_place annotated,
                               struct source *source) {
    struct span text = source ? source_line(source, annotated.place.line) : SPAN("");
    if (builder->listing->for_people) {
        text_clear(&builder->scratch);
        source_add_expanded(&builder->scratch, text);
        text = text_span(&builder->scratch);
    }
    struct entry *entry = listing_add(builder, ENTRY_LINE, annotated, text);
    entry->path = listing_path(builder, annotated.place.file, source);
    if (source && builder->query->interactive) {
        entry->language = source->language;
        entry->syntax = source_syntax_at(source, annotated.place.line);
    }
    return entry;
}

static const struct annotated_place *end_of_calls(const struct annotation *annotation,
                                                  const struct annotated_place *place) {
    const struct annotated_place *end = place + 1;
    while (end < annotation->places.items + annotation->places.count && end->callee != NO_ID)
        end++;
    return end;
}

bool listing_shows(const struct listing_builder *builder, const struct annotated_place *annotated) {
    if (annotated->callee != NO_ID)
        return false;
    bool calls = end_of_calls(&builder->annotation, annotated) > annotated + 1;
    return annotated_has_cost(annotated) || builder->query->interactive ||
           (builder->listing->for_people && calls);
}

// It stands under the line or instruction at `host`, and opens the same file.
static struct entry *add_exit(struct listing_builder *builder, enum entry_kind kind,
                              struct annotated_place annotated, size_t host) {
    struct entry *entry = listing_add(builder, kind, annotated, text_span(&builder->scratch));
    const struct entry *above = &builder->listing->entries.items[host];
    entry->path = above->path;
    entry->annotated.place = above->annotated.place;
    entry->indent = (uint8_t)(MIN(above->indent + strspn(above->text, " "), DEEPEST_INDENT) + EXIT_INDENT);
    return entry;
}

static int by_falling_cost(const void *left, const void *right, void *context) {
    (void)context;
    const struct entry *a = left, *b = right;
    return COMPARE(b->annotated.inclusive[SIDE_CURRENT], a->annotated.inclusive[SIDE_CURRENT]);
}

static bool calls_interrupts(const struct listing_builder *builder, const struct annotated_place *call) {
    const struct costs *costs = builder->annotation.result->costs[SIDE_CURRENT];
    return call->callee != NO_ID && strcmp(costs_function_name(costs, call->callee), INTERRUPTS_NAME) == 0;
}

static void add_calls(struct listing_builder *builder, const struct annotated_place *place, size_t host) {
    const struct function *functions = builder->annotation.result->profile->functions.items;
    const struct annotated_place *end = end_of_calls(&builder->annotation, place);
    for (const struct annotated_place *call = place + 1; call < end; call++) {
        if (calls_interrupts(builder, call))
            continue;
        text_clear(&builder->scratch);
        if (call->calls > 0) {
            format_calls(&builder->scratch, call->calls);
            text_add(&builder->scratch, " to ");
        }
        add_exit(builder, ENTRY_CALL, *call, host)->remark = call->recursive                   ? "(recursive)"
                                                             : functions[call->callee].inlined ? "[inlined]"
                                                                                               : NULL;
    }
    sort_stable(builder->listing->entries.items + host + 1, builder->listing->entries.count - host - 1,
                sizeof(struct entry), by_falling_cost, NULL);
}

void listing_add_interrupts(struct listing_builder *builder) {
    struct annotated_place all = annotated_at((struct place){0});
    bool overflowed = false;
    VEC_EACH (const struct annotated_place, call, &builder->annotation.places) {
        for (enum side side = 0; side < SIDE_COUNT && calls_interrupts(builder, call); side++) {
            all.callee = call->callee;
            checked_add(&all.inclusive[side], call->inclusive[side], &overflowed);
        }
    }
    if (all.callee != NO_ID && builder->listing->for_people)
        listing_add(builder, ENTRY_CALL, all, SPAN(""))->remark = "(anywhere above)";
}

static void describe_counts(struct text *out, const struct jump_site *jump) {
    format_count(out, jump->taken);
    if (jump->conditional) {
        text_add(out, " of ");
        format_count(out, jump->executed);
    }
    text_add(out, (jump->conditional ? jump->executed : jump->taken) == 1 ? " time" : " times");
}

static void describe_target(struct listing_builder *builder, const struct jump_site *jump) {
    const struct annotation *annotation = &builder->annotation;
    struct text *out = &builder->scratch;
    if (jump->to_function == NO_ID)
        text_add(out, "a hidden function");
    else if (jump->to_function != annotation->function)
        text_add(out, costs_function_name(annotation->result->costs[SIDE_CURRENT], jump->to_function));
    else if (listing_grain(builder->listing) == BY_ADDRESS)
        text_addf(out, "0x%" PRIx64, jump->to.address);
    else if (jump->to.file == jump->from.file)
        text_addf(out, "line %" PRIu32, jump->to.line);
    else
        text_addf(out, "%s:%" PRIu32,
                  span_basename(span_of(code_cache_file_name(annotation->code, jump->to.file))).data,
                  jump->to.line);
}

static void add_jump(struct listing_builder *builder, const struct jump_site *jump, size_t host) {
    struct entry *entry = &builder->listing->entries.items[host];
    bool stays = jump->to_function == builder->annotation.function;
    text_clear(&builder->scratch);
    // An instruction that names this very target only needs the counts.
    if (stays && entry->jumps && entry->to.address == jump->to.address) {
        text_add(&builder->scratch, "taken ");
        describe_counts(&builder->scratch, jump);
        entry->remark = keep(builder, text_span(&builder->scratch));
        return;
    }
    text_add(&builder->scratch, "jumps ");
    describe_counts(&builder->scratch, jump);
    text_add(&builder->scratch, " to ");
    describe_target(builder, jump);
    entry = add_exit(builder, ENTRY_JUMP,
                     (struct annotated_place){.callee = stays ? NO_ID : jump->to_function}, host);
    entry->jumps = stays;
    entry->to = jump->to;
}

static size_t first_jump_from(const struct annotation *annotation, const struct place *place,
                              enum grain grain) {
    size_t low = 0, high = annotation->jumps.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (place_compare(&annotation->jumps.items[middle].from, place, grain) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void listing_add_exits(struct listing_builder *builder, const struct annotated_place *place) {
    if (!builder->listing->for_people)
        return;
    const struct annotation *annotation = &builder->annotation;
    enum grain grain = listing_grain(builder->listing);
    size_t host = builder->listing->entries.count - 1;
    add_calls(builder, place, host);
    for (size_t i = first_jump_from(annotation, &place->place, grain);
         i < annotation->jumps.count &&
         !place_compare(&annotation->jumps.items[i].from, &place->place, grain);
         i++)
        add_jump(builder, &annotation->jumps.items[i], host);
}
