// The mouse: clicks, drags and the wheel.
#ifndef PROWL_TUI_INPUT_POINTER_H
#define PROWL_TUI_INPUT_POINTER_H

#include "prowl/tui/explorer.h"

void explorer_mouse(struct explorer *explorer, struct mouse mouse);

#endif
