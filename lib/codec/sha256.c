#include "codec/checksums.h"

/* The first 32 bits after the point in the square roots of the first 8 primes, and the cube roots of the first 64. */
static const uint32_t initial_state[8] = {
	0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
};
static const uint32_t round_constants[64] = {
	0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
	0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
	0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
	0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
	0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
	0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
	0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
	0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

static uint32_t rotate(uint32_t v, unsigned n)
{
	return v >> n | v << (32 - n);
}

static void add_block(struct sha256 *hash)
{
	enum { A, B, C, D, E, F, G, H };
	uint32_t schedule[64], v[8];

	for (size_t i = 0; i < 16; i++)
		schedule[i] = load32(hash->block + 4 * i, true);
	for (size_t i = 16; i < 64; i++) {
		uint32_t far = schedule[i - 15], near = schedule[i - 2];

		schedule[i] = schedule[i - 16] + (rotate(far, 7) ^ rotate(far, 18) ^ far >> 3) + schedule[i - 7] +
			      (rotate(near, 17) ^ rotate(near, 19) ^ near >> 10);
	}
	memcpy(v, hash->state, sizeof v);
	for (size_t i = 0; i < 64; i++) {
		uint32_t choice = (v[E] & v[F]) ^ (~v[E] & v[G]), majority = (v[A] & v[B]) ^ (v[C] & (v[A] ^ v[B]));
		uint32_t sum = v[H] + (rotate(v[E], 6) ^ rotate(v[E], 11) ^ rotate(v[E], 25)) + choice +
			       round_constants[i] + schedule[i];

#pragma GCC unroll 7
		for (size_t j = H; j > A; j--)
			v[j] = v[j - 1];
		v[E] += sum;
		v[A] = sum + (rotate(v[B], 2) ^ rotate(v[B], 13) ^ rotate(v[B], 22)) + majority;
	}
	for (size_t i = 0; i < 8; i++)
		hash->state[i] += v[i];
}

void sha256_start(struct sha256 *hash)
{
	memcpy(hash->state, initial_state, sizeof initial_state);
	hash->total = 0;
}

void sha256_add(struct sha256 *hash, const void *data, size_t len)
{
	for (size_t done = 0, part; done < len; done += part) {
		size_t held = (size_t)(hash->total % sizeof hash->block);

		part = size_min(len - done, sizeof hash->block - held);
		memcpy(hash->block + held, (const char *)data + done, part);
		hash->total += part;
		if (held + part == sizeof hash->block)
			add_block(hash);
	}
}

void sha256_finish(struct sha256 *hash, uint8_t digest[SHA256_SIZE])
{
	uint8_t bit_count[8];

	store64(bit_count, 8 * hash->total, true);
	sha256_add(hash, "\x80", 1);
	while ((hash->total + sizeof bit_count) % sizeof hash->block)
		sha256_add(hash, "", 1);
	sha256_add(hash, bit_count, sizeof bit_count);
	for (size_t i = 0; i < 8; i += 2)
		store64(digest + 4 * i, (uint64_t)hash->state[i] << 32 | hash->state[i + 1], true);
}
