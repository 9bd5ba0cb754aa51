/* SHA-256 (FIPS 180-4), one of the checks of xz. */
#ifndef CODEC_SHA256_H
#define CODEC_SHA256_H

#include "base/bytes.h"

#define SHA256_SIZE 32

struct sha256 {
	uint32_t state[8];
	uint64_t total;
	uint8_t block[64]; /* holds the last total % 64 bytes */
};

void sha256_start(struct sha256 *hash);
void sha256_add(struct sha256 *hash, const void *data, size_t len);
void sha256_finish(struct sha256 *hash, uint8_t digest[SHA256_SIZE]);

#endif
