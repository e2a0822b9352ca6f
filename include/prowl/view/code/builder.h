// What the files that build a listing share.
#ifndef PROWL_VIEW_CODE_BUILDER_H
#define PROWL_VIEW_CODE_BUILDER_H

#include "prowl/view/code/listing.h"

struct listing_builder {
    struct listing *listing;
    struct annotation annotation;
    const struct query *query;
    struct text note, scratch;
};

static inline enum grain listing_grain(const struct listing *listing) {
    return listing->mode == LISTING_SOURCE ? BY_LINE : BY_ADDRESS;
}

// A place without costs.
static inline struct annotated_place annotated_at(struct place place) {
    return (struct annotated_place){.place = place, .callee = NO_ID};
}

// Fills a listing while the code cache is held. The cursor starts at `start`, unless that is NULL.
struct table *listing_build(const struct result *result, const struct query *query, enum listing_mode mode,
                            const struct place *start);

// Notes why a file is not shown. Where it was looked for goes to the listing's `tried`, or a report's note.
void listing_note_missing(struct listing_builder *builder, const char *problem, const char *tried);
// Likewise for a binary that is missing or does not fit, after `lead_in`.
void listing_note_binary(struct listing_builder *builder, const char *lead_in, const struct object *binary);

void listing_add_source(struct listing_builder *builder);
void listing_add_assembly(struct listing_builder *builder);
// Finds the targets of jumps, and gives their arrows lanes.
void listing_link_jumps(struct listing *listing);
// Leaves a listing's table at most `room` rows: the costliest, and what is around them.
void listing_abridge(struct table *table, size_t room);

// An entry is valid until the next is added.
struct entry *listing_add(struct listing_builder *builder, enum entry_kind kind,
                          struct annotated_place annotated, struct span text);
// `source` may be NULL.
struct entry *listing_add_line(struct listing_builder *builder, struct annotated_place annotated,
                               struct source *source);
// Adds the calls and jumps made from a place among the annotation's places, whose entry is the last.
void listing_add_exits(struct listing_builder *builder, const struct annotated_place *place);

// Adds one row for the calls to interrupts that `listing_add_exits` has left out, if there are any.
void listing_add_interrupts(struct listing_builder *builder);

// Whether one of the annotation's places is a place that has a cost or, for people, makes a call or a jump.
bool listing_shows(const struct listing_builder *builder, const struct annotated_place *annotated);
// NULL if the place has no line.
struct source *listing_source_of(struct listing_builder *builder, struct place place);
// The path to open for a file: where it was found, else as recorded. It lasts as long as the listing.
const char *listing_path(struct listing_builder *builder, string_id file, const struct source *source);

#endif
