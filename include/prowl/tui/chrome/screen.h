// The whole screen.
#ifndef PROWL_TUI_CHROME_SCREEN_H
#define PROWL_TUI_CHROME_SCREEN_H

#include "prowl/tui/explorer.h"

void explorer_resize(struct explorer *explorer, int width, int height);
void explorer_draw(struct explorer *explorer);
// Draws for the user to see.
void explorer_show(struct explorer *explorer);

#endif
