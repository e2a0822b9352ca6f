// Draws a flame graph that is laid out, with the cursor's figures and a legend below it.
#ifndef PROWL_TUI_PANES_FLAME_PICTURE_H
#define PROWL_TUI_PANES_FLAME_PICTURE_H

#include "prowl/tui/panes/tree_cursor.h"
#include "prowl/view/pictures/flame.h"

struct flame_picture {
    struct tree_cursor cursor;
    struct flame flame;
    struct palette_claims colours;
    uint32_t top;        // rows scrolled out on the root's side
    uint32_t zoom_depth; // boxes nearer the root are wider than they are drawn
    bool rises;          // the root is at the bottom
};

// The rows that boxes get in an area of that height.
int flame_picture_rows(int height);

void flame_picture_draw(struct flame_picture *picture, struct pane *pane, struct area area);

#endif
