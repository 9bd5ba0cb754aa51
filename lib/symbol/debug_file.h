/* Finding the files that hold a binary's debug information. */
#ifndef SYMBOL_DEBUG_FILE_H
#define SYMBOL_DEBUG_FILE_H

#include "dwarf/dwarf.h"
#include "symbol/found_file.h"
#include "symbol/search.h"

/* A binary's separate debug file, which has its build id or, without one, the checksum in its debug link. */
bool debug_file_find(const struct symbol_search *search, struct path_parts parts, struct elf *binary,
		     struct found_file *found);
/* A vmlinux with this build id that has debug information or, failing that, symbols. */
bool debug_file_find_kernel(const struct symbol_search *search, const struct build_id *id, struct found_file *found);
/* An uncompressed module with this build id and debug information. */
bool debug_file_find_module(const struct symbol_search *search, const char *path, const struct build_id *id,
			    struct found_file *found);
/* As dwarf_options.candidate. parts.found is the file that has the link. */
char *debug_file_link_path(const struct symbol_search *search, struct path_parts parts, const struct dwarf_link *link,
			   size_t n);

#endif
