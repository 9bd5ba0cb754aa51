/* --weight, which says what the layouts add up. */
#ifndef PROFILE_WEIGHT_OPTION_H
#define PROFILE_WEIGHT_OPTION_H

#include "stack/sample.h"

/* A name that is neither one of its words nor a numeric key of the sample is a usage error. */
void weight_choose(struct sample_request *request, const char *name, struct key_set *keys);

#endif
