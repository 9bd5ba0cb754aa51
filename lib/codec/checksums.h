/* The checksums of the compressed formats. */
#ifndef CODEC_CHECKSUMS_H
#define CODEC_CHECKSUMS_H

#include "base/bytes.h"

/* The cyclic redundancy checks of gzip and xz. Begin with 0, and pass the result on with the next bytes. */
uint32_t crc32_add(uint32_t crc, const void *data, size_t len);
uint64_t crc64_add(uint64_t crc, const void *data, size_t len);

#define SHA256_SIZE 32

/* SHA-256 (FIPS 180-4), one of the checks of xz. */
struct sha256 {
	uint32_t state[8];
	uint64_t total;
	uint8_t block[64]; /* holds the last total % 64 bytes */
};

void sha256_start(struct sha256 *hash);
void sha256_add(struct sha256 *hash, const void *data, size_t len);
void sha256_finish(struct sha256 *hash, uint8_t digest[SHA256_SIZE]);

/* XXH64 with seed 0, the checksum of zstd frames. */
struct xxhash {
	uint64_t lanes[4];
	uint64_t total;
	uint8_t stripe[32]; /* holds the last total % 32 bytes */
};

void xxhash_start(struct xxhash *hash);
void xxhash_add(struct xxhash *hash, const uint8_t *data, size_t len);
uint64_t xxhash_result(const struct xxhash *hash);

#endif
