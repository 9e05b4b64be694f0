// Philox for many streams at once. Compilers vectorise `rng_at` with so many shuffles that this is 4 times
// faster.
#include <array>
#include <cstddef>
#include <cstring>

#include <yoke/core/error.hpp>
#include <yoke/core/rng.hpp>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace yoke::detail {
namespace {

struct fill_request {
  std::uint64_t seed;
  std::uint64_t first_stream;
  std::uint64_t index;
  std::uint32_t* words;
  std::size_t streams;
};

#if defined(__x86_64__)

// Each word has a 64-bit lane, whose high half is ignored, so that a product needs no shuffling.
struct avx2_lanes {
  using vector = std::uint64_t __attribute__((vector_size(32)));
  [[gnu::target("avx2")]] static void multiply(vector& words, std::uint32_t factor) {
    words = reinterpret_cast<vector>(
        _mm256_mul_epu32(reinterpret_cast<__m256i>(words), _mm256_set1_epi64x(factor)));
  }
};

struct avx512_lanes {
  using vector = std::uint64_t __attribute__((vector_size(64)));
  [[gnu::target("avx512f")]] static void multiply(vector& words, std::uint32_t factor) {
    words = reinterpret_cast<vector>(
        _mm512_maskz_mul_epu32(0xFF, reinterpret_cast<__m512i>(words), _mm512_set1_epi64(factor)));
  }
};

template <class Lanes>
YOKE_DETAIL_LOOP void make_blocks(const fill_request& request, const typename Lanes::vector& streams,
                                  std::array<typename Lanes::vector, 4>& block) {
  using vector = typename Lanes::vector;
  const vector index = (streams & 0) + request.index;
  block = {index, index >> 32, streams, streams >> 32};
#pragma GCC unroll 10
  for (std::uint64_t pass = 0; pass < philox_rounds; ++pass) {
    auto [from_x, y, from_z, w] = block;
    Lanes::multiply(from_x, philox_factor_x);
    Lanes::multiply(from_z, philox_factor_z);
    block = {(from_z >> 32) ^ y ^ (request.seed + pass * philox_step_low), from_z,
             (from_x >> 32) ^ w ^ ((request.seed >> 32) + pass * philox_step_high), from_x};
  }
}

// Returns how many streams it did. Even and odd streams have a vector each, and are merged at the end.
template <class Lanes>
YOKE_DETAIL_LOOP std::size_t fill_vectors(const fill_request request) {
  using vector = typename Lanes::vector;
  constexpr std::size_t step = sizeof(vector) / sizeof(std::uint32_t);
  vector even_streams{};
  for (std::size_t lane = 0; lane < step / 2; ++lane) even_streams[lane] = request.first_stream + 2 * lane;

  std::size_t done = 0;
  for (; done + step <= request.streams; done += step, even_streams += step) {
    std::array<vector, 4> even{};
    std::array<vector, 4> odd{};
    make_blocks<Lanes>(request, even_streams, even);
    make_blocks<Lanes>(request, even_streams + 1, odd);
    for (std::size_t word = 0; word < 4; ++word) {
      const vector merged = (even[word] & 0xFFFFFFFFU) | (odd[word] << 32);
      std::memcpy(request.words + word * request.streams + done, &merged, sizeof merged);
    }
  }
  return done;
}

// Not through `plain_caller`, under which g++ would leave each `multiply` a call, since it has a target.
[[gnu::target("avx2"), gnu::flatten]] std::size_t fill_with_avx2(const fill_request& request) {
  return fill_vectors<avx2_lanes>(request);
}

[[gnu::target("avx512f"), gnu::flatten]] std::size_t fill_with_avx512(const fill_request& request) {
  return fill_vectors<avx512_lanes>(request);
}

std::size_t fill_vectors(instruction_set instructions, const fill_request& request) {
  if (instructions == instruction_set::avx512) return fill_with_avx512(request);
  return instructions == instruction_set::avx2 ? fill_with_avx2(request) : 0;
}

#else

std::size_t fill_vectors(instruction_set /*instructions*/, const fill_request& /*request*/) { return 0; }

#endif

}  // namespace

void rng_fill_with(instruction_set instructions, std::uint64_t seed, std::uint64_t first_stream,
                   std::uint64_t index, std::span<std::uint32_t> words) {
  if (words.size() % 4 != 0) throw argument_error("rng_fill: there must be four words for each stream");
  const std::size_t streams = words.size() / 4;
  for (std::size_t i = fill_vectors(instructions, {seed, first_stream, index, words.data(), streams});
       i < streams; ++i) {
    const rng_block block = rng_at(seed, first_stream + i, index);
    words[i] = block.x;
    words[streams + i] = block.y;
    words[2 * streams + i] = block.z;
    words[3 * streams + i] = block.w;
  }
}

}  // namespace yoke::detail
