/* LZMA2: a run of chunks, each stored or in LZMA, that may reset the dictionary, the state or the properties. */
#ifndef CODEC_LZMA2_H
#define CODEC_LZMA2_H

#include "base/input.h"
#include "codec/lzma.h"

enum lzma2_status { LZMA2_MORE, LZMA2_DONE, LZMA2_CUT_SHORT, LZMA2_DAMAGED, LZMA2_PAST_LIMIT };

/* All zeros to begin with. */
struct lzma2 {
	struct lzma *lzma;
	struct window window;
	uint64_t dictionary_size, position;
	bool has_dictionary, has_properties;
};

/* Begins a run, with the filter's one byte of properties. False if that is invalid. */
bool lzma2_start(struct lzma2 *z, unsigned properties);
/* Decodes one chunk. `plain` gets what was decoded, even of a chunk that fails, and lasts until the next call. */
enum lzma2_status lzma2_next(struct lzma2 *z, struct input *in, struct str *plain);
void lzma2_free(struct lzma2 *z);

#endif
