#include "base/hex.h"

#include "base/simd.h"

#define WIDE ((size_t)32) /* bytes a step */
#define ADDRESS_STRIDE ((size_t)ADDRESS_TEXT_SIZE + 1)

static inline bool begins_address(const char *at, size_t index)
{
	return index ? (load32(at - 1, false) & 0xffffff) == load32(",0x", false) : !memcmp(at, "0x", 2);
}

#if defined(__x86_64__) && !defined(TRACELINE_PORTABLE) && !defined(TRACELINE_NO_AVX2)
#include <immintrin.h>

#define WITH_AVX2 __attribute__((target("avx2")))

static bool has_avx2(void)
{
	return __builtin_cpu_supports("avx2");
}

/* These two return how many bytes they did. */
WITH_AVX2 static size_t put_wide(char *to, const uint8_t *bytes, size_t len)
{
	const __m256i digits = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)"0123456789abcdef"));
	size_t done = 0;

	for (; done + WIDE <= len; done += WIDE) {
		/* Unpacking works within each half, so the second and third quarter change places first. */
		__m256i v = _mm256_permute4x64_epi64(_mm256_loadu_si256((const void *)(bytes + done)), 0xd8);
		__m256i high =
			_mm256_shuffle_epi8(digits, _mm256_and_si256(_mm256_srli_epi16(v, 4), _mm256_set1_epi8(15)));
		__m256i low = _mm256_shuffle_epi8(digits, _mm256_and_si256(v, _mm256_set1_epi8(15)));

		_mm256_storeu_si256((void *)(to + 2 * done), _mm256_unpacklo_epi8(high, low));
		_mm256_storeu_si256((void *)(to + 2 * done + WIDE), _mm256_unpackhi_epi8(high, low));
	}
	return done;
}

/* The value of each digit; above 15 for any other byte. */
WITH_AVX2 static inline __m256i nibbles_of(__m256i v)
{
	/* Saturation leaves a gap above '9', and keeps what is below 'a' from wrapping. */
	__m256i digit = _mm256_sub_epi8(
		_mm256_subs_epu8(_mm256_add_epi8(v, _mm256_set1_epi8((char)(0xff - '9'))), _mm256_set1_epi8(6)),
		_mm256_set1_epi8((char)0xf0));
	__m256i letter =
		_mm256_adds_epu8(_mm256_sub_epi8(_mm256_or_si256(v, _mm256_set1_epi8(0x20)), _mm256_set1_epi8('a')),
				 _mm256_set1_epi8(10));

	return _mm256_min_epu8(digit, letter);
}

WITH_AVX2 static size_t take_wide(const char *from, uint8_t *bytes, size_t len)
{
	const __m256i weights = _mm256_set1_epi16(1 << 8 | 16);
	size_t done = 0;

	for (; done + WIDE <= len; done += WIDE) {
		__m256i first = nibbles_of(_mm256_loadu_si256((const void *)(from + 2 * done)));
		__m256i second = nibbles_of(_mm256_loadu_si256((const void *)(from + 2 * done + WIDE))), packed;

		if (!_mm256_testz_si256(_mm256_or_si256(first, second), _mm256_set1_epi8((char)0xf0)))
			break;
		packed = _mm256_packus_epi16(_mm256_maddubs_epi16(first, weights),
					     _mm256_maddubs_epi16(second, weights));
		_mm256_storeu_si256((void *)(bytes + done), _mm256_permute4x64_epi64(packed, 0xd8));
	}
	return done;
}

/* At least two. The last pair of an odd count overlaps the one before it. */
WITH_AVX2 static void put_address_pairs(char *to, const uint8_t *numbers, size_t count)
{
	const __m256i digits = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)"0123456789abcdef"));
	const __m256i reversed = _mm256_broadcastsi128_si256(_mm_set_epi64x(0x0001020304050607, 0x08090a0b0c0d0e0f));

	for (size_t next = 0; next < count; next += 2) {
		size_t i = size_min(next, count - 2);
		char *at = to + i * ADDRESS_STRIDE;
		__m256i bytes = _mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)(numbers + 8 * i)));
		__m256i nibbles =
			_mm256_and_si256(_mm256_or_si256(bytes, _mm256_slli_epi16(bytes, 4)), _mm256_set1_epi8(15));
		__m256i text = _mm256_shuffle_epi8(digits, _mm256_shuffle_epi8(nibbles, reversed));

		memcpy(at, "0x", 2);
		memcpy(at + ADDRESS_TEXT_SIZE, ",0x", 4);
		_mm256_storeu2_m128i((void *)(at + ADDRESS_STRIDE + 2), (void *)(at + 2), text);
		at[ADDRESS_STRIDE + ADDRESS_TEXT_SIZE] = ',';
	}
}

/* The same back, less the last comma. False unless they are all there. */
WITH_AVX2 static bool take_address_pairs(const char *from, uint8_t *numbers, size_t count)
{
	const __m256i weights = _mm256_set1_epi16(1 << 8 | 16), reversed = _mm256_set1_epi64x(0x00020406080a0c0e);

	for (size_t next = 0; next < count; next += 2) {
		size_t i = size_min(next, count - 2);
		const char *at = from + i * ADDRESS_STRIDE;
		__m256i nibbles = nibbles_of(
			_mm256_loadu2_m128i((const void *)(at + ADDRESS_STRIDE + 2), (const void *)(at + 2)));
		__m256i pair = _mm256_shuffle_epi8(_mm256_maddubs_epi16(nibbles, weights), reversed);

		if (!_mm256_testz_si256(nibbles, _mm256_set1_epi8((char)0xf0)) || !begins_address(at, i) ||
		    !begins_address(at + ADDRESS_STRIDE, 1))
			return false;
		_mm_storeu_si128((void *)(numbers + 8 * i),
				 _mm256_castsi256_si128(_mm256_permute4x64_epi64(pair, 0x08)));
	}
	return true;
}
#else
#define has_avx2() false
#define put_address_pairs(to, numbers, count) (void)0
#define take_address_pairs(from, numbers, count) false
#define put_wide(to, bytes, len) 0
#define take_wide(from, bytes, len) 0
#endif

char *put_hex_bytes(char *to, const void *from, size_t len)
{
	const uint8_t *bytes = from;
	size_t done = len >= 2 * WIDE && has_avx2() ? put_wide(to, bytes, len) : 0;

	for (; done + 8 <= len; done += 8)
		simd_hex(to + 2 * done, load64(bytes + done, false));
	for (; done < len; done++) {
		to[2 * done] = "0123456789abcdef"[bytes[done] >> 4];
		to[2 * done + 1] = "0123456789abcdef"[bytes[done] & 15];
	}
	return to + 2 * len;
}

size_t take_hex_bytes(struct span text, void *to)
{
	uint8_t *bytes = to;
	size_t len = text.len / 2, done = len >= 2 * WIDE && has_avx2() ? take_wide(text.data, bytes, len) : 0;

	for (uint64_t eight; done + 8 <= len && simd_unhex(text.data + 2 * done, &eight); done += 8)
		store64(bytes + done, eight, false);
	for (; done < len; done++) {
		unsigned high = hex_digit(text.data[2 * done]), low = hex_digit(text.data[2 * done + 1]);

		if ((high | low) > 15)
			break;
		bytes[done] = (uint8_t)(high << 4 | low);
	}
	return done;
}

char *put_addresses(char *to, const void *numbers, size_t count)
{
	if (count >= 2 && has_avx2()) {
		put_address_pairs(to, numbers, count);
		return to + count * ADDRESS_STRIDE;
	}
	for (size_t i = 0; i < count; i++, to += ADDRESS_STRIDE) {
		memcpy(to, "0x", 2);
		simd_hex(to + 2, __builtin_bswap64(load64((const uint8_t *)numbers + 8 * i, HOST_IS_BIG)));
		to[ADDRESS_TEXT_SIZE] = ',';
	}
	return to;
}

size_t take_addresses(struct span text, void *numbers)
{
	size_t most = (text.len + 1) / ADDRESS_STRIDE, count = 0;

	/* A chain mostly ends its line, and a loop whose count is known ends without a wait. */
	if (most >= 2 && text.len + 1 == most * ADDRESS_STRIDE && has_avx2() &&
	    take_address_pairs(text.data, numbers, most))
		return most;
	for (uint64_t bytes; count < most; count++) {
		const char *at = text.data + count * ADDRESS_STRIDE;

		if (!begins_address(at, count) || !simd_unhex(at + 2, &bytes))
			break;
		store64((uint8_t *)numbers + 8 * count, __builtin_bswap64(bytes), HOST_IS_BIG);
	}
	return count;
}
