#include "prowl/view/code/builder.h"

#include "prowl/base/checked.h"
#include "prowl/base/sort.h"
#include "prowl/view/code/annotation_sums.h"
#include "prowl/view/code/baseline_lines.h"

enum {
    CONTEXT_LINES = 2,
    LONGEST_COMPILED = 2000,
    SMALLEST_GAP = 4, // fewer lines than this are shown rather than left out
};

// The places of one file.
struct chapter {
    const struct annotated_place *first, *end;
    int64_t weight;
    bool is_own; // the function is defined here, rather than inlined from here
};

typedef VEC(struct chapter) chapter_vec;

static int own_then_costly(const void *left, const void *right, void *context) {
    (void)context;
    const struct chapter *a = left, *b = right;
    return a->is_own != b->is_own ? b->is_own - a->is_own : COMPARE(b->weight, a->weight);
}

static chapter_vec find_chapters(const struct listing_builder *builder) {
    const struct annotation *annotation = &builder->annotation;
    string_id own_file = annotation->own_file;
    chapter_vec chapters = {0};
    bool overflowed = false;
    VEC_EACH (const struct annotated_place, annotated, &annotation->places) {
        if (!listing_shows(builder, annotated))
            continue;
        if (!chapters.count || VEC_LAST(&chapters)->first->place.file != annotated->place.file)
            VEC_PUSH(&chapters,
                     (struct chapter){annotated, .is_own = own_file && annotated->place.file == own_file});
        VEC_LAST(&chapters)->end = annotated + 1;
        checked_add(&VEC_LAST(&chapters)->weight, annotated_weight(annotation->result, annotated, true),
                    &overflowed);
    }
    VEC_SORT(&chapters, own_then_costly, NULL);
    return chapters;
}

// Walks down one file, adding the lines around those that have cost.
struct page {
    struct listing_builder *builder;
    struct source *source;
    string_id file;
    bool is_header;     // code is only inlined from it, so a few lines of context do
    uint32_t next_line; // 0 before the first
    uint32_t last_wanted;
};

static void add_context(struct page *page, uint32_t last) {
    for (; page->next_line && page->next_line <= last; page->next_line++)
        listing_add_line(page->builder, annotated_at((struct place){page->file, page->next_line, 0}),
                         page->source);
}

static struct line_range context_of(const struct page *page, uint32_t line) {
    const struct listing_builder *builder = page->builder;
    if (builder->query->interactive && !page->is_header)
        return source_block_around(page->source, line);
    return (struct line_range){line - MIN(line - 1, CONTEXT_LINES),
                               (uint32_t)MIN(line + CONTEXT_LINES, page->source->lines.count)};
}

static void lead_up_to(struct page *page, uint32_t line) {
    struct line_range context = context_of(page, line);
    add_context(page, MIN(page->last_wanted, line - 1));
    if (page->next_line && context.first >= page->next_line + SMALLEST_GAP)
        listing_add(page->builder, ENTRY_GAP, annotated_at((struct place){.file = page->file}), SPAN("..."));
    if (!page->next_line || context.first >= page->next_line + SMALLEST_GAP)
        page->next_line = context.first;
    add_context(page, line - 1);
    page->next_line = line + 1;
    page->last_wanted = MAX(page->last_wanted, context.last);
}

// The first file's trouble goes in the note, which is always in view; the others', in their headings.
static void add_heading(struct page *page, const struct chapter *chapter, bool is_first, bool is_alone) {
    struct listing_builder *builder = page->builder;
    const char *path = listing_path(builder, page->file, page->source);
    struct text heading = {0};
    if (page->source)
        describe_source_trouble(&heading, builder->annotation.result, builder->annotation.lead, page->source,
                                chapter->end[-1].place.line);
    const char *tried = page->source ? text_string(&page->source->tried) : "";
    if (heading.length && is_first)
        listing_note_missing(builder, text_string(&heading), tried);
    else if (tried[0] && builder->query->interactive)
        text_addf(&builder->listing->tried, "%s (tried %s)\n", text_string(&heading), tried);
    else if (tried[0])
        text_addf(&heading, " (tried %s)", tried);
    if (is_first)
        text_clear(&heading);
    if (!heading.length)
        text_add(&heading, path ? path : "(unknown file)");
    if (builder->listing->for_people && (!is_alone || (path && !builder->query->interactive)))
        listing_add(builder, ENTRY_FILE, annotated_at((struct place){.file = page->file}),
                    text_span(&heading))
            ->path = path;
    text_free(&heading);
}

static void add_chapter(struct listing_builder *builder, const chapter_vec *chapters, size_t index) {
    const struct chapter *chapter = &chapters->items[index];
    struct page page = {builder, listing_source_of(builder, chapter->end[-1].place),
                        chapter->first->place.file, .is_header = index > 0 && chapters->items[0].is_own};
    add_heading(&page, chapter, index == 0, chapters->count == 1);
    bool for_people = builder->listing->for_people;
    for (const struct annotated_place *annotated = chapter->first; annotated < chapter->end; annotated++) {
        if (!listing_shows(builder, annotated))
            continue;
        if (for_people && page.source && source_has_line(page.source, annotated->place.line))
            lead_up_to(&page, annotated->place.line);
        else
            add_context(&page, page.last_wanted);
        struct entry *entry = listing_add_line(builder, *annotated, page.source);
        if (for_people && !annotated->place.line)
            entry->remark = annotated->inclusive[builder->annotation.lead] || !annotated->inclusive[SIDE_BASE]
                                ? "(no line)"
                                : "(lines that are gone)";
        listing_add_exits(builder, annotated);
    }
    add_context(&page, page.last_wanted);
}

// Compiling has no line of its own, but the file that was compiled is worth seeing.
static bool add_compiled_file(struct listing_builder *builder) {
    const struct annotation *annotation = &builder->annotation;
    const struct function *function = &annotation->result->profile->functions.items[annotation->function];
    if (function->kind != FUNCTION_COMPILING || !function->file || !builder->query->interactive)
        return false;
    struct page page = {builder, code_cache_source(annotation->code, function->file), function->file,
                        .next_line = 1};
    add_context(&page, (uint32_t)MIN(page.source->lines.count, LONGEST_COMPILED));
    if (page.source->problem.length)
        listing_note_missing(builder, text_string(&page.source->problem), text_string(&page.source->tried));
    return true;
}

static void explain_no_lines(struct listing_builder *builder) {
    const struct annotation *annotation = &builder->annotation;
    const struct object *binary = annotation->binaries[annotation->lead];
    string_id object = annotation->result->profile->functions.items[annotation->function].object;
    bool lacks_symbols = annotation_lacks_symbols(annotation, annotation->lead);
    struct text *note = &builder->note;
    const struct object *sought = annotation->sought_binary;
    // The symbols may be missing because the file is. Only a build id shows that they were to come from here.
    if (lacks_symbols)
        sought = code_cache_object(annotation->code, profile_side_of(annotation->lead), object);
    if (!annotation->place_costs[annotation->lead].list.count) {
        text_add(note, "this function has no cost in the selection\n");
        return;
    }
    text_add(note, "no line data");
    if (lacks_symbols && (sought->state == OBJECT_FOUND || !sought->build_id[0]))
        text_add(note, ": this code has no symbols; use an unstripped build or its debug package\n");
    else if (sought && !binary)
        listing_note_binary(builder, ": ", sought);
    else if (binary)
        text_addf(note, " in %s: build it with -g, or install its debug package\n",
                  object_shown_path(binary));
    else if (annotation->result->costs[annotation->lead]->has_graph)
        text_add(note, ": build with -g, or install the debug package, and record again\n");
    else
        text_add(note, ": the profile names only functions here\n");
}

void listing_add_source(struct listing_builder *builder) {
    annotation_sum(&builder->annotation, BY_LINE);
    bool has_lines = false;
    VEC_EACH (const struct annotated_place, annotated, &builder->annotation.places)
        has_lines |= annotated->place.line != 0;
    chapter_vec chapters = find_chapters(builder);
    for (size_t i = 0; i < chapters.count; i++)
        add_chapter(builder, &chapters, i);
    VEC_FREE(&chapters);
    if (!has_lines && !add_compiled_file(builder))
        explain_no_lines(builder);
    bool is_crowded = builder->query->interactive && builder->note.length;
    if (builder->annotation.base_shift)
        text_addf(&builder->note,
                  "the function seems to have moved, so the baseline's lines are shifted by %+lld\n",
                  (long long)builder->annotation.base_shift);
    else if (has_lines && !is_crowded && builder->annotation.unaligned_files.count)
        text_add(&builder->note, UNALIGNED_NOTE);
}
