// The ChaCha20 block function of RFC 8439, which draws each tile's key bytes. It is written out
// because it also runs on the GPU.
#ifndef TRIPFLEET_COMMON_KEYS_CHACHA20_H_
#define TRIPFLEET_COMMON_KEYS_CHACHA20_H_

#include <array>
#include <cstdint>

#include "common/keys/seed.h"
#include "common/portable.h"

namespace tripfleet {

// Block `counter` of the key stream for `key` and a nonce of zeros.
TF_INLINE std::array<uint32_t, 16> ChaCha20Block(const Seed& key, uint32_t counter) {
  const std::array<uint32_t, 16> input = {
      0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, key[0],  key[1], key[2], key[3],
      key[4],     key[5],     key[6],     key[7],     counter, 0,      0,      0};
  std::array<uint32_t, 16> x = input;
  const auto mix = [&](int sum, int addend, int rotated, int bits) TF_INLINE_LAMBDA {
    x[sum] += x[addend];
    x[rotated] ^= x[sum];
    x[rotated] = x[rotated] << bits | x[rotated] >> (32 - bits);
  };
  const auto quarter_round = [&](int a, int b, int c, int d) TF_INLINE_LAMBDA {
    mix(a, b, d, 16);
    mix(c, d, b, 12);
    mix(a, b, d, 8);
    mix(c, d, b, 7);
  };
  for (int round = 0; round < 20; round += 2) {
    for (int i = 0; i < 4; ++i) quarter_round(i, 4 + i, 8 + i, 12 + i);
    for (int i = 0; i < 4; ++i) {
      quarter_round(i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
    }
  }
  for (int i = 0; i < 16; ++i) x[i] += input[i];
  return x;
}

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_KEYS_CHACHA20_H_
