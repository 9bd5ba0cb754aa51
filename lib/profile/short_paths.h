/* As much of each path, from its end, as tells it from the others. All zeros is none. */
#ifndef PROFILE_SHORT_PATHS_H
#define PROFILE_SHORT_PATHS_H

#include "base/intern.h"

struct short_paths {
	struct intern endings; /* each to the one path that ends so, or to the set itself if several do */
	struct table added;
};

/* `path` may be NULL. */
void short_paths_add(struct short_paths *paths, const struct interned *path);
struct str short_path_of(const struct short_paths *paths, const struct interned *path);
void short_paths_free(struct short_paths *paths);

#endif
