#include "prowl/tui/draw/style.h"

// The first colours of the palette differ even on a terminal with eight.
enum { DISTINCT_COLOURS = 6 };

style heat_style(double share) {
    static const double least[HEAT_LEVELS - 1] = {0.005, 0.02, 0.08, 0.25};
    unsigned level = 0;
    while (level < COUNT_OF(least) && share >= least[level])
        level++;
    return PAINT_HEAT + level;
}

style change_style(double share) {
    if (share == 0)
        return PAINT_PLAIN;
    return share > 0 ? PAINT_RISE : PAINT_FALL;
}

style palette_style(const char *name) {
    return PAINT_PALETTE + (unsigned)(hash_span(span_of(name)) % PALETTE_SIZE);
}

style kind_style(enum function_kind kind) {
    kind = kind == FUNCTION_EXPRESSION ? FUNCTION_JAVASCRIPT : kind;
    if (kind == FUNCTION_UNRESOLVED)
        return PAINT_DIM;
    return PAINT_PALETTE + (kind < FUNCTION_PAINTING ? 0U : (unsigned)(kind - FUNCTION_PAINTING));
}

// A name's own colour if that is free, else the next; the boldly different ones go first.
static style claim_colour(struct palette_claims *claims, const char *name) {
    uint64_t hash = hash_span(span_of(name));
    for (unsigned tries = 0; tries < PALETTE_SIZE; tries++) {
        unsigned colour = tries < DISTINCT_COLOURS ? (unsigned)((hash + tries) % DISTINCT_COLOURS) : tries;
        if (!claims->owners[colour])
            claims->owners[colour] = hash;
        if (claims->owners[colour] == hash)
            return PAINT_PALETTE + colour;
    }
    return palette_style(name);
}

style function_style(struct palette_claims *claims, const struct profile *profile, uint32_t function) {
    const struct function *info = &profile->functions.items[function];
    if (info->kind >= FUNCTION_PAINTING)
        return kind_style(info->kind);
    string_id owner = info->object ? info->object : info->file;
    return claim_colour(claims, profile_string(profile, owner ? owner : info->name));
}
