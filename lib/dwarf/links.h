/* Opening the other files that debug information refers to, and making sure that they are the right ones. */
#ifndef DWARF_LINKS_H
#define DWARF_LINKS_H

#include "dwarf/file.h"

struct link_search {
	struct dwarf_reader *reader;
	struct dwarf_link link;
	size_t next;
	struct dwarf_file *found; /* the last file that link_next() opened */
};

/* Opens the next candidate that is an ELF file. False when none is left. */
bool link_next(struct link_search *search);
/* Says that a file was not found, or that the ones found do not match. */
void link_complain(const struct link_search *search);

/* The file into which dwz moved what several binaries share. NULL, with a complaint, if it cannot be had. */
struct dwarf_file *link_supplement(struct dwarf_file *file);

#endif
