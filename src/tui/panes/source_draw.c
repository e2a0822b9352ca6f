#include "prowl/tui/panes/source_draw.h"

// A name shortened further says nothing; it is better cut at the edge, where scrolling reveals it.
enum { NARROWEST_NAME = 24 };

static bool is_between(size_t at, size_t a, size_t b) {
    return at >= MIN(a, b) && at <= MAX(a, b);
}

void draw_gutter(struct area cell, const struct listing *listing, size_t index, size_t cursor) {
    const struct entry *entry = &listing->entries.items[index], *chosen = &listing->entries.items[cursor];
    const struct glyphs *glyphs = area_glyphs(cell);
    bool is_chosen = chosen->lane >= 0 && is_between(index, cursor, chosen->target);
    bool ends_chosen = chosen->target != SIZE_MAX && (index == cursor || index == chosen->target);
    bool has_end = false;
    for (int lane = listing->lanes - 1; lane >= 0; lane--) {
        unsigned flags = entry->gutter[lane];
        unsigned sides = (flags & GUTTER_UP ? LINE_UP : 0) | (flags & GUTTER_DOWN ? LINE_DOWN : 0) |
                         (flags & GUTTER_END ? LINE_RIGHT : 0) | (has_end ? LINE_HORIZONTAL : 0);
        has_end |= flags & GUTTER_END;
        bool lit = is_chosen && (lane == chosen->lane || (ends_chosen && lane < chosen->lane));
        if (sides)
            draw_text(cell, listing->lanes - 1 - lane, 0, glyphs->lines[sides],
                      lit ? PAINT_ACCENT : PAINT_DIM);
    }
    // A jump without a lane still shows which way it goes.
    const char *tip = has_end ? glyphs->lines[LINE_HORIZONTAL] : "";
    if (entry->target != SIZE_MAX && entry->lane < 0)
        tip = entry->target < index ? glyphs->up : glyphs->down;
    else if (entry->is_target)
        tip = glyphs->right;
    draw_text(cell, listing->lanes, 0, tip, ends_chosen ? PAINT_ACCENT : PAINT_DIM);
}

static int draw_code(struct area cell, int x, const struct entry *entry) {
    static const style looks[] = {[TOKEN_PLAIN] = PAINT_PLAIN,
                                  [TOKEN_COMMENT] = PAINT_COMMENT,
                                  [TOKEN_STRING] = PAINT_STRING,
                                  [TOKEN_KEYWORD] = PAINT_KEYWORD};
    if (!entry->language)
        return draw_text(cell, x, 0, entry->text, PAINT_PLAIN);
    syntax_state state = entry->syntax;
    for (struct span rest = span_of(entry->text); rest.length && x < cell.width;) {
        struct token token = syntax_take(entry->language, &state, &rest);
        x = draw_span(cell, x, 0, token.text, looks[token.kind]);
    }
    return x;
}

static int draw_exit(struct area cell, int x, const struct table *table, const struct entry *entry,
                     int shift) {
    style look = entry->kind == ENTRY_CALL ? PAINT_CALL : PAINT_DIM;
    x = draw_text(cell, x, 0, area_glyphs(cell)->right, look);
    x = draw_text(cell, x + 1, 0, entry->text, look);
    if (entry->kind != ENTRY_CALL)
        return x;
    const char *name = costs_function_name(table->result->costs[SIDE_CURRENT], entry->annotated.callee);
    int room = cell.width - x - (entry->remark ? (int)strlen(entry->remark) + 2 : 0);
    return shift ? draw_text(cell, x, 0, name, look)
                 : draw_name(cell, x, 0, MAX(room, NARROWEST_NAME), name, look);
}

void draw_entry(struct area cell, const struct table *table, const struct entry *entry, int shift) {
    const struct listing *listing = table->data;
    int start = entry->indent - shift, x = start;
    switch (entry->kind) {
    case ENTRY_FILE:
        x = draw_text(cell, x, 0, entry->text, PAINT_HEADING);
        break;
    case ENTRY_GAP:
        x = draw_text(cell, x, 0, area_glyphs(cell)->ellipsis, PAINT_DIM);
        break;
    case ENTRY_LINE:
        x = draw_code(cell, x, entry);
        break;
    case ENTRY_INSTRUCTION: {
        bool recedes = listing->mode == LISTING_BOTH && !annotated_has_cost(&entry->annotated);
        x = draw_text(cell, x, 0, entry->text, recedes ? PAINT_DIM : PAINT_PLAIN);
        break;
    }
    default:
        x = draw_exit(cell, x, table, entry, shift);
    }
    if (entry->remark)
        draw_text(cell, x == start ? x : x + 2, 0, entry->remark, PAINT_DIM);
}
