#ifndef PROFILE_RANK_H
#define PROFILE_RANK_H

#include "base/bytes.h"

/* The rank of each text in the order of bytes, from 1; equal texts share one. To be freed. */
uint32_t *rank_texts(const struct span *texts, size_t count);

#endif
