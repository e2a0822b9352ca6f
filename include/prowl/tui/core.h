// What the explorer's own files share. Panes need only pane.h.
#ifndef PROWL_TUI_CORE_H
#define PROWL_TUI_CORE_H

#include "prowl/tui/explorer.h"

// The type of every action's own handler.
typedef void action_handler(struct explorer *explorer, struct request request);

// panes.c: opening, refreshing and focus

struct pane *explorer_open_pane(struct explorer *explorer, const struct pane_type *type);
// It is freed later, by `explorer_free_closed`, since its own code may still be running.
void explorer_close_pane(struct explorer *explorer, struct pane *closed);
// NULL for an empty slot.
struct pane *explorer_pane(struct explorer *explorer, enum tab_id tab, enum slot slot);
// Refreshed, and ready for use.
struct pane *explorer_focused(struct explorer *explorer);
void explorer_prepare(struct pane *pane);
void explorer_announce(struct explorer *explorer, enum change change, const struct pane *except);
// Replaces an overlay of the same type.
struct pane *explorer_open_overlay(struct explorer *explorer, const struct pane_type *type);
void explorer_close_overlays(struct explorer *explorer, size_t keep);
void explorer_free_closed(struct explorer *explorer);
void explorer_show_tab(struct explorer *explorer, enum tab_id tab);
void pane_free(struct pane *pane);
struct row pane_current(struct pane *pane);

// Lets a pane know if its list's cursor is on another item than at `pane_bookmark`.
struct bookmark {
    const struct table *table;
    uint32_t item;
};
struct bookmark pane_bookmark(const struct pane *pane);
void pane_notice_move(struct pane *pane, struct bookmark before);

// input/

void explorer_act(struct explorer *explorer, struct request request);
// Whether the pane or its list handles the request.
bool pane_offer(struct pane *pane, struct request request);
void explorer_mouse(struct explorer *explorer, struct mouse mouse);
// Follows a search or filter as it is typed.
void search_update(struct explorer *explorer, enum prompt_result result);
void search_catch_up(struct explorer *explorer);
action_handler start_command, start_search, start_filter, repeat_search, cancel, close_or_quit;

// frame/

// On a lower screen, the header gives its row to the panes.
enum { LEAST_HEADED_HEIGHT = 5 };

// Gives each pane its area of the canvas.
void explorer_lay_out(struct explorer *explorer);
// Appends "NAME 3/214".
void describe_list_position(struct pane *pane, const char *name, struct text *out);
// Likewise, and then the table's subject.
void describe_list_title(struct pane *pane, const char *name, struct text *out);
// The tab whose name is at a column of the header; TAB_COUNT if there is none.
enum tab_id header_tab_at(struct explorer *explorer, int x);
void header_draw(struct explorer *explorer, struct area line);
void status_draw(struct explorer *explorer, struct area line);
void describe_function_name(const struct explorer *explorer, uint32_t function, uint32_t cycle,
                            struct text *out);
action_handler cycle_pane, move_to_pane, zoom_pane, resize_pane, cycle_tab, focus_strip;

// travel.c: following, history and marks

void explorer_select(struct explorer *explorer, uint32_t function, uint32_t cycle, const struct pane *by);
// Remembers where the user is, for going back.
void explorer_depart(struct explorer *explorer);
// Copies `group`, which may be NULL.
void explorer_set_group(struct explorer *explorer, enum grouping grouping, const char *group);
// Makes history and marks fit a reloaded profile.
void waypoints_carry_over(struct explorer *explorer, const struct result *fresh);
void waypoints_free(struct explorer *explorer);
action_handler open_row, retrace, set_mark, go_to_mark, next_grouping, follow_hottest, source_mode;

// narrow.c: changing what is counted

// Computes new costs. If the selection has changed, the old one can be brought back.
void explorer_recost(struct explorer *explorer);
// Adds a rule; with NULL, drops those of its kind.
bool explorer_choose(struct explorer *explorer, enum rule_kind kind, const char *text, struct text *error);
// Gives up a selected function that no longer has a cost, or that the user never chose.
void explorer_check_function(struct explorer *explorer);
// Lets lists measure their columns again, after a change in how numbers are written.
void explorer_restyle(struct explorer *explorer);
void explorer_forget_undo(struct explorer *explorer);
// With an empty pattern, filters by the function under the cursor.
bool explorer_filter(struct explorer *explorer, enum filter_kind kind, const char *pattern,
                     struct text *error);
action_handler filter_row, undo, toggle_cycles, toggle_percent, toggle_relative;

// effects.c

action_handler run_effect, copy_row, edit_row;

// commands/

bool explorer_write(struct explorer *explorer, const char *name, bool force, struct text *error);
// To be freed.
char *expand_home(const char *path);

// panes/

// Whether the list of functions shows the selected one under its cursor.
bool explorer_lists_selection(struct explorer *explorer);
// The view that a pane's table is, for reports.
const char *pane_view_name(const struct pane *pane);
// Appends a line of a page: a label, and a raw value unless that is empty.
void page_add_field(struct text *page, const char *label, const char *raw);
// With `headings`, lines that aren't indented stand out.
void show_page(struct explorer *explorer, const char *title, const char *raw_lines, bool headings);
bool show_view(struct explorer *explorer, const char *name, struct text *error);
action_handler show_help, show_details, show_warnings, show_events, show_parts;

#endif
