#include "prowl/tui/panes/flame_picture.h"

#include "prowl/tui/panes/path_boxes.h"
#include "prowl/view/format.h"

enum { FOOTER_ROWS = 2, LEAST_HEIGHT_FOR_FOOTER = 7, LEGEND_NAME = 24 };

int flame_picture_rows(int height) {
    return height - (height >= LEAST_HEIGHT_FOR_FOOTER ? FOOTER_ROWS : 0);
}

static style box_style(struct flame_picture *picture, const struct result *result, uint32_t node) {
    const struct call_tree *tree = picture->cursor.tree;
    if (result->costs[SIDE_BASE])
        return path_change_style(tree, node);
    return function_style(&picture->colours, result->profile, call_tree_node(tree, node)->function);
}

static void draw_box(struct flame_picture *picture, struct pane *pane, const struct flame_box *box,
                     struct area area) {
    const struct call_tree *tree = picture->cursor.tree;
    if (box->node == NO_ID) {
        draw_fill(area, area_glyphs(area)->shade, PAINT_DIM);
        return;
    }
    const bool *matches = tree_cursor_matches(&picture->cursor, pane);
    bool matched = matches && matches[call_tree_node(tree, box->node)->function];
    bool outside = box->depth < picture->zoom_depth;
    style look = outside || (matches && !matched) ? PAINT_DIM : box_style(picture, pane->result, box->node);
    // Without colours, filling every box would leave nothing to tell the cursor and the matches by.
    bool outlined = !area.canvas->coloured;
    look |= (outlined ? 0 : STYLE_FILLED) | (matched ? STYLE_MATCH : 0);
    const char *const *lines = area_glyphs(area)->lines;
    bool ascii = area.canvas->charset == CHARSET_ASCII;
    draw_fill(area, outlined ? lines[LINE_HORIZONTAL] : " ", look);
    draw_text(area, 0, 0, outlined || ascii ? "[" : area_glyphs(area)->bar[1], look);
    struct area inside = area_part(area, 1, 0, area.width - 1 - outlined, 1);
    if (inside.width > 2)
        draw_text(inside, draw_path_label(pane, inside, tree, box->node, look), 0, " ", look);
    if (outlined)
        draw_text(area, area.width - 1, 0, area.width > 1 ? "]" : "|", look);
    if (box->node == picture->cursor.node)
        draw_emphasis(area, pane->focused ? STYLE_CURSOR : STYLE_CHOSEN);
}

// What a colour stands for; "" if it stands for nothing more than the name.
static const char *colour_meaning(const struct result *result, uint32_t id) {
    static const char *const kinds[] = {
        [FUNCTION_PAINTING] = "painting",     [FUNCTION_COMPILING] = "compiling",
        [FUNCTION_CREATING] = "creating",     [FUNCTION_BINDING] = "binding",
        [FUNCTION_SIGNAL] = "signal",         [FUNCTION_JAVASCRIPT] = "JavaScript",
        [FUNCTION_EXPRESSION] = "JavaScript",
    };
    const struct function *function = &result->profile->functions.items[id];
    if (function->kind < COUNT_OF(kinds) && kinds[function->kind])
        return kinds[function->kind];
    return short_path(&result->loaded->short_paths, function->object ? function->object : function->file);
}

static int draw_key(struct area line, int x, const char *meaning, style look) {
    if (x + 3 + MIN(text_columns(line, meaning), LEGEND_NAME) > line.width)
        return x;
    x = draw_text(line, x, 0, "  ", look | STYLE_FILLED);
    return draw_name(line, x + 1, 0, LEGEND_NAME, meaning, PAINT_DIM) + 2;
}

static void draw_colour_legend(struct flame_picture *picture, const struct result *result, struct area line) {
    struct strings seen = {0};
    int x = 1;
    VEC_EACH (const struct flame_box, box, &picture->flame.boxes) {
        if (box->node == NO_ID || box->depth <= picture->top || box->depth < picture->zoom_depth)
            continue;
        uint32_t function = call_tree_node(picture->cursor.tree, box->node)->function;
        const char *meaning = colour_meaning(result, function);
        size_t known = strings_count(&seen);
        if (strings_intern(&seen, span_of(meaning)) == known)
            x = draw_key(line, x, meaning, box_style(picture, result, box->node));
    }
    strings_free(&seen);
}

// Paths that are gone have no width, so those below the cursor are summed up in words.
static void draw_change_legend(const struct flame_picture *picture, struct pane *pane, struct area line) {
    int x = 1;
    if (line.canvas->coloured)
        x = draw_key(line, draw_key(line, draw_key(line, x, "grew", PAINT_RISE), "shrank", PAINT_FALL),
                     "about the same", PAINT_DIM);
    struct call_tree *tree = picture->cursor.tree;
    uint32_t count = call_tree_expand(tree, picture->cursor.node);
    struct text gone = {0};
    for (uint32_t i = 0; i < count && x + (int)gone.length < line.width; i++) {
        uint32_t child = tree_cursor_node(&picture->cursor)->first_child + i;
        if (call_tree_cost(tree, child)->inclusive || !call_tree_change(tree, child))
            continue;
        text_add(&gone, gone.length ? ", " : "gone from here: ");
        add_brief_name(&gone, tree->sides[PROFILE_OWN].costs, call_tree_node(tree, child)->function,
                       LEGEND_NAME, LEGEND_NAME);
        text_add(&gone, " ");
        add_brief_change(pane, call_tree_change(tree, child), &gone);
    }
    draw_text(line, x, 0, text_string(&gone), PAINT_FALL);
    text_free(&gone);
}

static void draw_footer(struct flame_picture *picture, struct pane *pane, struct area footer, bool goes_on) {
    const struct result *result = pane->result;
    const struct glyphs *glyphs = area_glyphs(footer);
    struct area legend = area_row(footer, 0), line = area_row(footer, 1);
    if (result->costs[SIDE_BASE])
        draw_change_legend(picture, pane, legend);
    else if (footer.canvas->coloured && !pane->search)
        draw_colour_legend(picture, result, legend);

    struct text text = {0};
    if (picture->top)
        text_addf(&text, " %s%u", picture->rises ? glyphs->down : glyphs->up, picture->top);
    if (goes_on)
        text_addf(&text, " %smore", picture->rises ? glyphs->up : glyphs->down);
    line.width = MAX(draw_right(line, line.width - 1, 0, text_string(&text), PAINT_ACCENT), 0);
    text_clear(&text);
    describe_path_costs(pane, picture->cursor.tree, picture->cursor.node, &text);
    draw_text(line, 1, 0, text.data, STYLE_BOLD);
    text_free(&text);
}

void flame_picture_draw(struct flame_picture *picture, struct pane *pane, struct area area) {
    if (picture->cursor.node == TREE_ROOT) {
        draw_wrapped(area_part(area, 1, 0, area.width - 1, area.height),
                     "Nothing that is selected has a cost.", PAINT_DIM);
        return;
    }
    int rows = flame_picture_rows(area.height);
    bool goes_on = false;
    VEC_EACH (const struct flame_box, box, &picture->flame.boxes) {
        int64_t row = (int64_t)box->depth - 1 - picture->top;
        goes_on |= row >= rows;
        if (row >= 0 && row < rows)
            draw_box(picture, pane, box,
                     area_part(area, box->x, picture->rises ? rows - 1 - (int)row : (int)row, box->width, 1));
    }
    if (rows < area.height)
        draw_footer(picture, pane, area_part(area, 0, rows, area.width, FOOTER_ROWS), goes_on);
}
