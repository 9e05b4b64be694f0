// Colour spaces as profiles of Little CMS, which does the converting.
#include <array>
#include <cmath>
#include <memory>
#include <vector>

#include <lcms2.h>

#include "common/data_error.hpp"
#include "image/files/codecs.hpp"

namespace yoke::apps::image {
namespace {

using lcms_profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

// What a colour space comes to. It is sRGB unless it says otherwise.
struct colour_meaning {
  std::string icc_profile;
  std::string code_points;
  double gamma = 0;                                                           // for sRGB's curve
  std::array<double, 8> xy{0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06};  // of white, red, green and blue

  friend bool operator==(const colour_meaning&, const colour_meaning&) = default;
};

// In PNG's order of precedence. A gamma of 2.2 is how programs commonly write sRGB's curve.
colour_meaning meaning_of(colour_space space) {
  auto& chunks = space.png_chunks;
  if (!space.icc_profile.empty()) return {space.icc_profile};
  if (chunks.contains("sRGB") || chunks["cICP"] == std::string_view("\1\15\0\1", 4)) return {};
  colour_meaning found{.code_points = chunks["cICP"]};
  const double gamma = word_at(chunks["gAMA"], 0) / 1e5;
  if (gamma != 0 && std::abs(1 / gamma - 2.2) > 0.05) found.gamma = 1 / gamma;
  for (std::size_t i = 0; i < found.xy.size() && chunks["cHRM"].size() == 4 * found.xy.size(); ++i) {
    const double own = word_at(chunks["cHRM"], 4 * i) / 1e5;
    if (std::abs(own - found.xy.at(i)) > 0.001) found.xy.at(i) = own;
  }
  return found;
}

lcms_profile profile_of(const colour_meaning& meaning, std::size_t colours) {
  const auto& [icc, code_points, gamma, xy] = meaning;
  if (!code_points.empty()) throw cell_error("colours that a cICP chunk describes cannot be converted");
  if (!icc.empty())
    return {cmsOpenProfileFromMem(icc.data(), static_cast<cmsUInt32Number>(icc.size())), cmsCloseProfile};
  constexpr std::array srgb_curve{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> curve(
      gamma != 0 ? cmsBuildGamma(nullptr, gamma) : cmsBuildParametricToneCurve(nullptr, 4, srgb_curve.data()),
      cmsFreeToneCurve);
  const cmsCIExyY white{xy[0], xy[1], 1};
  const cmsCIExyYTRIPLE primaries{{xy[2], xy[3], 1}, {xy[4], xy[5], 1}, {xy[6], xy[7], 1}};
  return {colours == 1 ? cmsCreateGrayProfile(&white, curve.get())
                       : cmsCreateRGBProfile(&white, &primaries,
                                             std::array{curve.get(), curve.get(), curve.get()}.data()),
          cmsCloseProfile};
}

cmsUInt32Number lcms_format_of(const layout& shape) {
  const cmsUInt32Number kind = shape.colours == 1   ? COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1)
                               : shape.colours == 3 ? COLORSPACE_SH(PT_RGB) | CHANNELS_SH(3)
                                                    : COLORSPACE_SH(PT_CMYK) | CHANNELS_SH(4) | FLAVOR_SH(1);
  return kind | EXTRA_SH(shape.has_alpha ? 1U : 0U) | BYTES_SH(shape.depth / 8);
}

template <class Stored>
void transform_rows(cmsHTRANSFORM transform, const picture& from, picture& to) {
  const std::size_t width = from.shape().width;
  std::vector<Stored> before(width * from.shape().planes());
  std::vector<Stored> after(width * to.shape().planes());
  for (std::size_t row = 0; row < from.shape().height; ++row) {
    gather_row<Stored>(from, row, before);
    cmsDoTransform(transform, before.data(), after.data(), static_cast<cmsUInt32Number>(width));
    spread_row<Stored>(after, to, row);
  }
}

}  // namespace

std::string profile_if_for(std::size_t colours, const std::string& profile) {
  if (profile.empty()) return profile;
  const lcms_profile opened = profile_of({profile}, colours);
  return opened && cmsChannelsOf(cmsGetColorSpace(opened.get())) != colours ? "" : profile;
}

picture converted(const picture& image, const colour_space& space, std::size_t colours) {
  if (meaning_of(image.space()) == meaning_of(space)) return image;
  const layout& shape = image.shape();
  picture result({shape.width, shape.height, colours, shape.has_alpha, shape.depth}, space);
  const lcms_profile from = profile_of(meaning_of(image.space()), shape.colours);
  const lcms_profile to = profile_of(meaning_of(space), colours);
  // The tables that Little CMS would make for speed are too coarse for the shadows of 16 bits.
  const cmsUInt32Number flags = cmsFLAGS_COPY_ALPHA | (shape.depth == 8 ? 0 : cmsFLAGS_NOOPTIMIZE);
  const std::unique_ptr<void, decltype(&cmsDeleteTransform)> transform(
      from && to ? cmsCreateTransform(from.get(), lcms_format_of(shape), to.get(),
                                      lcms_format_of(result.shape()), INTENT_PERCEPTUAL, flags)
                 : nullptr,
      cmsDeleteTransform);
  if (!transform) throw cell_error("a colour profile is damaged");
  (shape.depth == 8 ? transform_rows<std::uint8_t> : transform_rows<std::uint16_t>)(transform.get(), image,
                                                                                    result);
  return result;
}

// Eight bits need sRGB's curve, and other primaries are kept in a profile.
picture without_png_chunks(const picture& image) {
  const colour_meaning own = meaning_of(image.space());
  colour_space space{own.icc_profile};
  if (own.xy != colour_meaning().xy) {
    const lcms_profile wide = profile_of({.xy = own.xy}, image.shape().colours);
    cmsUInt32Number size = 0;
    if (wide && cmsSaveProfileToMem(wide.get(), nullptr, &size) != 0)
      cmsSaveProfileToMem(wide.get(), space.icc_profile.assign(size, '\0').data(), &size);
  }
  return converted(image, space, image.shape().colours);
}

}  // namespace yoke::apps::image
