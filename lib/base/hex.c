#include "base/hex.h"

#include "base/simd.h"

#define WIDE ((size_t)32) /* bytes a step */

#if defined(__x86_64__) && !defined(TRACELINE_PORTABLE) && !defined(TRACELINE_NO_AVX2)
#include <immintrin.h>

#define WITH_AVX2 __attribute__((target("avx2")))

static bool has_wide_steps(size_t len)
{
	return len >= 2 * WIDE && __builtin_cpu_supports("avx2");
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
WITH_AVX2 static inline __m256i nibbles_at(const char *from)
{
	__m256i v = _mm256_loadu_si256((const void *)from);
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
		__m256i first = nibbles_at(from + 2 * done), second = nibbles_at(from + 2 * done + WIDE), packed;

		if (!_mm256_testz_si256(_mm256_or_si256(first, second), _mm256_set1_epi8((char)0xf0)))
			break;
		packed = _mm256_packus_epi16(_mm256_maddubs_epi16(first, weights),
					     _mm256_maddubs_epi16(second, weights));
		_mm256_storeu_si256((void *)(bytes + done), _mm256_permute4x64_epi64(packed, 0xd8));
	}
	return done;
}
#else
#define has_wide_steps(len) false
#define put_wide(to, bytes, len) 0
#define take_wide(from, bytes, len) 0
#endif

char *put_hex_bytes(char *to, const void *from, size_t len)
{
	const uint8_t *bytes = from;
	size_t done = has_wide_steps(len) ? put_wide(to, bytes, len) : 0;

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
	size_t len = text.len / 2, done = has_wide_steps(len) ? take_wide(text.data, bytes, len) : 0;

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
