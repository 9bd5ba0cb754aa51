#include "base/hex.h"

#include "base/put.h"

#define WIDE ((size_t)32) /* bytes a step */
#define ADDRESS_STRIDE ((size_t)ADDRESS_TEXT_SIZE + 1)

#define SEPARATOR_BITS 0xffffff

/* Has none of SEPARATOR_BITS if the text is what lies between two addresses' digits. */
static inline uint32_t unlike_separator(const char *at)
{
	return load32(at, false) ^ load32(",0x", false);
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

/* Each with its comma. */
WITH_AVX2 static inline void put_address_pair(char *to, const uint8_t *numbers)
{
	const __m256i digits = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)"0123456789abcdef"));
	const __m256i reversed = _mm256_broadcastsi128_si256(_mm_set_epi64x(0x0001020304050607, 0x08090a0b0c0d0e0f));
	__m256i bytes = _mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)numbers));
	__m256i nibbles = _mm256_and_si256(_mm256_or_si256(bytes, _mm256_slli_epi16(bytes, 4)), _mm256_set1_epi8(15));
	__m256i text = _mm256_shuffle_epi8(digits, _mm256_shuffle_epi8(nibbles, reversed));

	memcpy(to, "0x", 2);
	memcpy(to + ADDRESS_TEXT_SIZE, ",0x", 4);
	_mm256_storeu2_m128i((void *)(to + ADDRESS_STRIDE + 2), (void *)(to + 2), text);
	to[ADDRESS_STRIDE + ADDRESS_TEXT_SIZE] = ',';
}

/* At least two. The last pair of an odd count overlaps the one before it. */
WITH_AVX2 static void put_address_pairs(char *to, const uint8_t *numbers, size_t count)
{
	for (size_t i = 0; i < count - 2; i += 2)
		put_address_pair(to + i * ADDRESS_STRIDE, numbers + 8 * i);
	put_address_pair(to + (count - 2) * ADDRESS_STRIDE, numbers + 8 * (count - 2));
}

/* Returns the digits' values, as nibbles_of() does. */
WITH_AVX2 static inline __m256i take_address_pair(const char *from, uint8_t *numbers)
{
	const __m256i weights = _mm256_set1_epi16(1 << 8 | 16), reversed = _mm256_set1_epi64x(0x00020406080a0c0e);
	__m256i nibbles =
		nibbles_of(_mm256_loadu2_m128i((const void *)(from + ADDRESS_STRIDE + 2), (const void *)(from + 2)));
	__m256i pair = _mm256_shuffle_epi8(_mm256_maddubs_epi16(nibbles, weights), reversed);

	_mm_storeu_si128((void *)numbers, _mm256_castsi256_si128(_mm256_permute4x64_epi64(pair, 0x08)));
	return nibbles;
}

/* A bit for each byte that nibbles_of() found to be no digit. */
WITH_AVX2 static inline uint32_t bad_digits(__m256i nibbles)
{
	return (uint32_t)_mm256_movemask_epi8(_mm256_adds_epu8(nibbles, _mm256_set1_epi8(0x70)));
}

/* After a first 0x, in text with room for `most`. Returns how many there are, or 0 if it cannot tell. */
WITH_AVX2 static size_t take_address_pairs(const char *from, uint8_t *numbers, size_t most)
{
	__m256i nibbles = _mm256_setzero_si256();

	for (size_t count = 0; count + 2 < most; count += 2, from += 2 * ADDRESS_STRIDE) {
		__m256i pair = take_address_pair(from, numbers + 8 * count);
		uint32_t middle = unlike_separator(from + ADDRESS_TEXT_SIZE) & SEPARATOR_BITS, has_second = !middle;

		/* The end takes one branch, whether the count is odd or even. */
		if (middle | (unlike_separator(from + ADDRESS_STRIDE + ADDRESS_TEXT_SIZE) & SEPARATOR_BITS)) {
			uint32_t bad = bad_digits(nibbles) | bad_digits(pair) << 16 * !has_second;

			return bad ? 0 : count + 1 + has_second;
		}
		nibbles = _mm256_or_si256(nibbles, pair);
	}
	return 0;
}
#else
#define has_avx2() false
#define put_address_pairs(to, numbers, count) (void)0
#define take_address_pairs(from, numbers, most) 0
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

size_t take_hex_bytes(struct str text, void *to)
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
	for (size_t i = 0; i < count; i++)
		to = PUT_LITERAL(put_address(to, load64((const uint8_t *)numbers + 8 * i, HOST_IS_BIG)), ",");
	return to;
}

size_t take_addresses(struct str text, void *numbers)
{
	size_t most = (text.len + 1) / ADDRESS_STRIDE, count = 0;

	if (!str_starts(text, "0x"))
		return 0;
	if (has_avx2() && (count = take_address_pairs(text.data, numbers, most)))
		return count;
	for (uint64_t bytes; count < most; count++) {
		const char *at = text.data + count * ADDRESS_STRIDE;

		if ((count && unlike_separator(at - 1) & SEPARATOR_BITS) || !simd_unhex(at + 2, &bytes))
			break;
		store64((uint8_t *)numbers + 8 * count, __builtin_bswap64(bytes), HOST_IS_BIG);
	}
	return count;
}
