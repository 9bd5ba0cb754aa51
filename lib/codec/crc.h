/* The cyclic redundancy checks of gzip and xz. Begin with 0, and pass the result on with the next bytes. */
#ifndef CODEC_CRC_H
#define CODEC_CRC_H

#include "base/bytes.h"

uint32_t crc32_add(uint32_t crc, const void *data, size_t len);
uint64_t crc64_add(uint64_t crc, const void *data, size_t len);

#endif
