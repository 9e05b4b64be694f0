// The blur as a series of stencils, between which the planes stay on their processor.
#include <array>
#include <cmath>
#include <optional>

#include <yoke/yoke.hpp>

#include "image/filters/filters.hpp"

namespace yoke::apps::image {

// One blurred sample, from its neighbours in a row or a column. `weights` are those of `binomial_weights`.
YOKE_CONST(usual_reach, 9);

// clang-format off
// NOLINTBEGIN(modernize-avoid-c-arrays): devices have no std::array

/// For 8-bit samples and a radius of up to `usual_reach`, with weights that add up to 2 to the power `bits`. A
/// fixed number of taps and a sum of 32 bits let it use vector instructions, and stay in a GPU's registers.
YOKE_STRUCT(short_weights, uint32_t bits; uint16_t of[usual_reach + 1];);
YOKE_DEF(short_taps, (yoke::neighbours<uint16_t> p, short_weights weights, int down, int across) {
  uint32_t sum = (uint32_t)weights.of[0] * p(0, 0) + (1U << (weights.bits - 1));
  for (int k = 1; k <= usual_reach; ++k)
    sum += (uint32_t)weights.of[k] * (uint16_t)(p(-k * down, -k * across) + p(k * down, k * across));
  return (uint16_t)(sum >> weights.bits);
});
YOKE_DEF(short_taps_across, (yoke::neighbours<uint16_t> p, short_weights weights) { return short_taps(p, weights, 0, 1); });
YOKE_DEF(short_taps_down, (yoke::neighbours<uint16_t> p, short_weights weights) { return short_taps(p, weights, 1, 0); });

// NOLINTEND(modernize-avoid-c-arrays)

YOKE_DEF(any_taps, (yoke::neighbours<uint16_t> p, yoke::array<uint32_t> weights, int reach, int down, int across) {
  uint64_t sum = (uint64_t)weights[0] * p(0, 0) + (1U << 31);
  for (int k = 1; k <= reach; ++k)
    sum += (uint64_t)weights[k] * (uint32_t)(p(-k * down, -k * across) + p(k * down, k * across));
  return (uint16_t)(sum >> 32);
});

/// `lent` is the colour times the alpha.
YOKE_STRUCT(tint, uint32_t lent; uint32_t alpha;);
YOKE_DEF(tint_of, (uint16_t colour, uint16_t alpha) {
  const tint both = {(uint32_t)colour * alpha, alpha};
  return both;
});

/// Where all is transparent, the colour is 0.
YOKE_DEF(tinted_taps, (yoke::neighbours<tint> p, yoke::array<uint32_t> weights, int reach, int down, int across) {
  uint64_t lent = (uint64_t)weights[0] * p(0, 0).lent;
  uint64_t alpha = (uint64_t)weights[0] * p(0, 0).alpha;
  for (int k = 1; k <= reach; ++k) {
    const tint before = p(-k * down, -k * across);
    const tint after = p(k * down, k * across);
    lent += weights[k] * ((uint64_t)before.lent + after.lent);
    alpha += weights[k] * ((uint64_t)before.alpha + after.alpha);
  }
  return (uint16_t)(alpha == 0 ? 0 : (lent + alpha / 2) / alpha);
});

// clang-format on

namespace {

constexpr unsigned weight_bits = 32;

enum class direction : std::uint8_t { across, down };

template <class Taps, class Source>
auto stencil_along(direction way, const Taps& taps, const Source& from,
                   const vector<std::uint32_t>& weights) {
  const std::size_t reach = weights.size() - 1;
  const int down = way == direction::down ? 1 : 0;
  return map_overlap(taps, from, down != 0 ? radius{reach, 0} : radius{0, reach}, edge::nearest,
                     whole(weights), static_cast<int>(reach), down, 1 - down);
}

class blur_pass {
 public:
  blur_pass(std::size_t radius, unsigned depth) : weights_(binomial_weights(radius)) {
    if (radius > usual_reach || depth != 8) return;
    short_ = {.bits = static_cast<std::uint32_t>(2 * radius)};
    for (std::size_t k = 0; k <= radius; ++k)
      short_->of[k] = static_cast<sample>(weights_.get(k) >> (weight_bits - short_->bits));
  }

  template <class Source, class Target>
  void plain(direction way, const Source& from, Target& to) const {
    if (!short_) {
      to = stencil_along(way, any_taps, from, weights_);
    } else if (way == direction::across) {
      to = map_overlap(short_taps_across, from, radius{0, usual_reach}, edge::nearest, *short_);
    } else {
      to = map_overlap(short_taps_down, from, radius{usual_reach, 0}, edge::nearest, *short_);
    }
  }

  void tinted(direction way, matrix<sample>& colour, const matrix<sample>& alpha) const {
    colour = stencil_along(way, tinted_taps, map(tint_of, colour, alpha), weights_);
  }

 private:
  vector<std::uint32_t> weights_;
  std::optional<short_weights> short_;
};

void blur_each_plane(const blur_pass& pass, std::size_t repeats, const picture& source, picture& result) {
  matrix<sample> between;
  matrix<sample> blurred;
  for (std::size_t plane = 0; plane < source.shape().planes(); ++plane) {
    pass.plain(direction::across, source.array(plane), between);
    for (std::size_t done = 1; done < repeats; ++done) {
      pass.plain(direction::down, between, blurred);
      pass.plain(direction::across, blurred, between);
    }
    auto target = result.array(plane);
    pass.plain(direction::down, between, target);
  }
}

void blur_by_alpha(const blur_pass& pass, std::size_t repeats, const picture& source, picture& result) {
  std::vector<matrix<sample>> planes(source.shape().planes());
  for (std::size_t plane = 0; plane < planes.size(); ++plane) planes[plane] = source.array(plane);
  for (std::size_t done = 0; done < 2 * repeats; ++done) {
    const direction way = done % 2 == 0 ? direction::across : direction::down;
    for (std::size_t colour = 0; colour < source.shape().colours; ++colour)
      pass.tinted(way, planes[colour], planes.back());
    pass.plain(way, planes.back(), planes.back());
  }
  for (std::size_t plane = 0; plane < planes.size(); ++plane) result.array(plane) = planes[plane];
}

}  // namespace

std::vector<std::uint32_t> binomial_weights(std::size_t radius) {
  const auto taps_aside = static_cast<double>(radius);
  double exact = std::ldexp(1, weight_bits);
  for (std::size_t k = 1; k <= radius; ++k) exact *= 1 - 0.5 / static_cast<double>(k);

  // The even taps have half of the weight, and so do the odd ones. The first of each takes what rounding
  // leaves.
  std::vector<std::uint32_t> weights;
  std::array<std::uint32_t, 2> unspent{1U << (weight_bits - 1), 1U << (weight_bits - 1)};
  for (std::size_t k = 0; exact >= 0.5; ++k) {
    weights.push_back(static_cast<std::uint32_t>(std::llround(exact)));
    if (k >= 2) unspent.at(k % 2) -= 2 * weights.back();
    exact *= (taps_aside - static_cast<double>(k)) / (taps_aside + static_cast<double>(k) + 1);
  }
  weights.at(0) = unspent[0];
  weights.at(1) = unspent[1] / 2;
  return weights;
}

picture blur(const picture& source, std::size_t radius, std::size_t repeats) {
  if (radius == 0) return source;
  picture result = source.blank();
  const blur_pass pass(radius, source.shape().depth);
  (source.is_opaque() ? blur_each_plane : blur_by_alpha)(pass, repeats, source, result);
  return result;
}

}  // namespace yoke::apps::image
