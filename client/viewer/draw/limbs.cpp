#include "client/viewer/draw/limbs.hpp"

#include <array>
#include <cmath>

namespace boids::viewer {
namespace {

constexpr Vec3 full_light{1, 1, 1};
constexpr Vec3 sardine_back{0.4F, 0.52F, 0.62F};
constexpr Vec3 shark_back{0.34F, 0.39F, 0.46F};

/// Cuts each corner off twice. One that is given twice in a row stays sharp.
Path smoothed(Path outline) {
  for (int round = 0; round < 2; ++round) {
    Path finer;
    for (Vec2 last = outline.back(); const Vec2 corner : outline) {
      finer.push_back(last * 0.75F + corner * 0.25F);
      finer.push_back(last * 0.25F + corner * 0.75F);
      last = corner;
    }
    outline = std::move(finer);
  }
  outline.erase(std::ranges::unique(outline).begin(), outline.end());
  return outline;
}

/// From 0 to 1, as the value goes from `low` to `high`.
float ramp(float value, float low, float high) {
  const float part = std::clamp((value - low) / (high - low), 0.0F, 1.0F);
  return part * part * (3 - 2 * part);
}

Vec3 toward(Vec3 from, Vec3 to, float part) { return from + (to - from) * part; }

/// 1 outside an eye, and nearly 0 in it.
float beside_eye(Vec2 at, Vec2 eye, float radius) {
  return 0.12F + 0.88F * ramp(length(at - eye), 0.75F * radius, radius);
}

/// A round body is darker toward its edges.
float roundness(float rise) { return 0.72F + 0.28F * std::sqrt(std::max(1 - rise * rise, 0.0F)); }

Vec3 bird_body(Vec2 at, float rise) {
  return full_light * (roundness(rise) * (0.9F + 0.1F * rise) * beside_eye(at, {1, 0.06F}, 0.035F));
}

/// They fan out from a point ahead of the limb.
Vec3 feathers(Vec2 at, float /*rise*/) {
  const Vec2 way = at - Vec2{0.9F, -0.1F};
  const float ribs = std::abs(std::sin(24 * std::atan2(way.y, -way.x)));
  return full_light * (0.95F - ramp(at.x, 0.3F, -0.2F) * (0.3F - 0.16F * ribs));
}

Vec3 sardine_body(Vec2 at, float rise) {
  const float gill = ramp(std::abs(length(at - Vec2{1.45F, 0}) - 0.55F), 0.03F, 0);
  return toward(full_light, sardine_back, ramp(rise, 0.15F, 0.8F)) *
         ((0.4F + 0.6F * roundness(rise)) * (1 - 0.2F * gill) *
          beside_eye(at, {1.25F, 0.06F}, 0.07F));
}

Vec3 shark_body(Vec2 at, float rise) {
  const bool has_gills = at.x > 0.62F && at.x < 0.92F && std::abs(rise + 0.05F) < 0.36F;
  const float gills =
      has_gills ? ramp(std::cos((at.x + 0.5F * at.y * at.y - 0.65F) * 105), 0.6F, 1) : 0;
  const float mouth =
      at.x > 1.05F ? ramp(std::abs(at.y + 0.1F + 0.12F * (at.x - 1.05F)), 0.012F, 0.004F) : 0;
  const float border = -0.3F + 0.06F * std::sin(7 * at.x);
  return toward(full_light * 0.9F, shark_back * (1 + 0.3F * rise),
                ramp(rise, border - 0.16F, border + 0.16F)) *
         (roundness(rise) * (1 - 0.45F * std::max(gills, mouth)) *
          beside_eye(at, {1.27F, 0.04F}, 0.026F));
}

Vec3 sardine_fin(Vec2 at, float /*rise*/) {
  return toward(sardine_back, full_light,
                0.4F + 0.08F * std::sin(40 * std::atan2(at.y, 0.3F - at.x)));
}

Vec3 shark_fin(Vec2 at, float /*rise*/) {
  return shark_back * (1 - 0.3F * ramp(std::abs(at.y), 0.1F, 0.7F));
}

}  // namespace

std::span<const LimbDesign> limb_designs() {
  // clang-format off
  static const std::array<LimbDesign, limb_count> designs{{
    {smoothed(mirrored({{1.62F, 0}, {1.14F, 0.05F}, {1.14F, 0.05F}, {1.06F, 0.17F}, {0.84F, 0.2F}, {0.68F, 0.2F},
                        {0.4F, 0.3F}, {0, 0.29F}, {-0.45F, 0.18F}, {-0.85F, 0.09F}, {-1.1F, 0}})), bird_body},
    {smoothed(mirrored({{0.1F, 0}, {0.1F, 0.13F}, {-0.3F, 0.17F}, {-0.72F, 0.33F}, {-0.72F, 0.33F}, {-0.78F, 0.15F},
                        {-0.7F, 0}})), feathers},
    {smoothed({{0.5F, -0.1F}, {0.5F, 0.2F}, {0.64F, 0.5F}, {0.6F, 0.74F}, {0.6F, 0.74F}, {-0.26F, 0.74F},
               {-0.26F, 0.74F}, {-0.3F, 0.4F}, {-0.26F, 0.15F}, {-0.42F, -0.1F}}), feathers},
    {smoothed({{0.61F, -0.04F}, {0.61F, -0.04F}, {0.52F, 0.3F}, {0.15F, 0.8F}, {-0.42F, 1.16F}, {-0.42F, 1.16F},
               {-0.27F, 0.95F}, {-0.47F, 0.97F}, {-0.25F, 0.76F}, {-0.45F, 0.74F}, {-0.24F, 0.56F}, {-0.41F, 0.51F},
               {-0.23F, 0.37F}, {-0.36F, 0.28F}, {-0.24F, 0.17F}, {-0.27F, -0.04F}, {-0.27F, -0.04F}}), feathers},
    {smoothed(mirrored({{1.7F, 0}, {1.45F, 0.2F}, {1, 0.41F}, {0.4F, 0.48F}, {-0.3F, 0.36F}, {-0.8F, 0.15F},
                        {-1, 0.1F}, {-1.1F, 0}})), sardine_body},
    {smoothed(mirrored({{0.1F, 0}, {0.1F, 0.1F}, {-0.15F, 0.16F}, {-0.45F, 0.45F}, {-0.75F, 0.56F}, {-0.75F, 0.56F},
                        {-0.52F, 0.2F}, {-0.36F, 0}})), sardine_fin},
    {smoothed(mirrored({{1.7F, 0}, {1.5F, 0.09F}, {1.15F, 0.22F}, {0.6F, 0.31F}, {0, 0.29F}, {-0.6F, 0.16F},
                        {-1.1F, 0.065F}, {-1.25F, 0}})), shark_body},
    {smoothed({{0.15F, 0.06F}, {-0.1F, 0.09F}, {-0.33F, 0.45F}, {-0.68F, 0.7F}, {-0.68F, 0.7F}, {-0.48F, 0.32F},
               {-0.3F, 0}, {-0.38F, -0.22F}, {-0.5F, -0.42F}, {-0.5F, -0.42F}, {-0.24F, -0.28F}, {-0.08F, -0.07F},
               {0.15F, -0.06F}}), shark_fin},
    {smoothed({{0.32F, -0.08F}, {0.32F, -0.08F}, {0.14F, 0.26F}, {-0.08F, 0.48F}, {-0.3F, 0.56F}, {-0.3F, 0.56F},
               {-0.17F, 0.3F}, {-0.17F, 0.08F}, {-0.32F, -0.08F}, {-0.32F, -0.08F}}), shark_fin},
  }};
  // clang-format on
  return designs;
}

}  // namespace boids::viewer
