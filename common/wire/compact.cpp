#include "common/wire/compact.hpp"

#include <array>
#include <cstring>
#include <numbers>
#include <utility>

#include "common/core/wide_loops.hpp"
#include "common/wire/compact_steps.hpp"

namespace boids::wire {
namespace {

constexpr std::int32_t min_step_exponent = -30;
constexpr std::int32_t max_step_exponent = 20;
/// A boid that moves at most this many steps on both axes has its heading sent.
constexpr std::uint32_t small_motion = 4;
/// Over more ticks than this, the way that a boid came says too little about where it points.
constexpr std::uint64_t longest_chord = 12;
constexpr std::uint32_t usual_motion_ticks = 3;

/// In 64ths of a turn from the x axis toward the y axis, and within a fifth of one.
std::uint32_t direction_of(float x, float y) {
  const float across = std::abs(x);
  const float down = std::abs(y);
  const float slope = (across - down) / (across + down + 1e-30F);
  const float in_quadrant = 8 - slope * (10 - 2 * slope * slope);
  const float in_half = 16 - std::copysign(16 - in_quadrant, x);
  return static_cast<std::uint32_t>(static_cast<std::int32_t>(64.5F + std::copysign(in_half, y))) &
         63U;
}

/// Moves every boid on by its motion.
void predict(Picture& picture, std::uint32_t ticks) {
  if (ticks == 0) return;
  predict_axis(picture.motion_ticks, ticks, picture.place.a, picture.motion.a);
  predict_axis(picture.motion_ticks, ticks, picture.place.b, picture.motion.b);
  predict_axis(picture.motion_ticks, ticks, picture.vertical.a, picture.vertical.b);
  picture.motion_ticks = ticks;
}

void correct(const Pairs& residuals, const v1::CompactBoids& message, Picture& picture) {
  apply_residuals(residuals.a, message.period_x(), picture.place.a, picture.motion.a);
  apply_residuals(residuals.b, message.period_y(), picture.place.b, picture.motion.b);
}

/// Lists the boids whose headings are sent, and clears the others'.
BOIDS_WIDE_LOOPS std::span<const std::uint32_t> find_headed(Picture& picture, bool all) {
  const std::size_t count = picture.size();
  static thread_local std::vector<std::uint32_t> rows;
  rows.resize(std::max(rows.size(), count + 1));
  std::uint8_t* const heading = picture.heading.data();
  const std::uint32_t* const across = picture.motion.a.data();
  const std::uint32_t* const down = picture.motion.b.data();
  const std::uint32_t widest = all ? UINT32_MAX : 2 * small_motion;
  for (std::size_t i = 0; i < count; ++i) {
    const bool small = static_cast<int>(across[i] + small_motion <= widest) &
                       static_cast<int>(down[i] + small_motion <= widest);
    heading[i] = static_cast<std::uint8_t>(small ? heading[i] | 64U : 0);
  }
  std::uint32_t* const row = rows.data();
  std::size_t found = 0;
  for (std::uint32_t first = 0; first < count; first += 8) {
    std::uint64_t eight = 1;
    if (first + 8 <= count) std::memcpy(&eight, heading + first, 8);
    for (std::uint32_t i = first; eight != 0 && i < std::min<std::size_t>(first + 8, count); ++i) {
      row[found] = i;
      found += std::size_t{heading[i]} >> 6U;
    }
  }
  return {row, found};
}

BOIDS_WIDE_LOOPS std::uint32_t check_of(const Picture& picture) {
  std::uint32_t sum = 0;
  for (std::size_t i = 0, count = picture.size(); i < count; ++i) {
    std::uint32_t value = picture.id[i] + (picture.place.a[i] << 7U) + (picture.place.b[i] << 17U) +
                          (std::uint32_t{picture.heading[i]} << 25U) + picture.species[i];
    value ^= value >> 15U;
    sum += value * 0x2c1b3c6dU;
  }
  return sum;
}

PictureDelta delta_between(const Picture& picture, const BoidTable& boids, float per_step) {
  PictureDelta delta;
  if (picture.id == boids.id) return delta;
  const float per_velocity = per_step * static_cast<float>(picture.motion_ticks);
  const auto motion_of = [&](float velocity) {
    return rounded(std::clamp(velocity * per_velocity, -0x1p28F, 0x1p28F));
  };
  std::size_t old = 0;
  std::size_t after_leaver = 0;
  std::uint32_t after_newcomer = 0;
  const auto leave = [&] {
    delta.leavers.add(static_cast<std::uint32_t>(old - std::exchange(after_leaver, old + 1)), 0);
  };
  for (std::size_t i = 0; i < boids.size(); ++i) {
    const std::uint32_t id = boids.id[i];
    for (; old < picture.size() && picture.id[old] < id; ++old) leave();
    if (old < picture.size() && picture.id[old] == id) {
      const auto alike = std::mismatch(&picture.id[old], picture.id.data() + picture.size(),
                                       &boids.id[i], boids.id.data() + boids.size())
                             .first -
                         &picture.id[old];
      old += static_cast<std::size_t>(alike);
      i += static_cast<std::size_t>(alike) - 1;
      continue;
    }
    delta.who.add(id - std::exchange(after_newcomer, id + 1), boids.species_of(i));
    delta.place.add(rounded(boids.x[i] * per_step), rounded(boids.y[i] * per_step));
    delta.motion.add(motion_of(boids.vx[i]), motion_of(boids.vy[i]));
    if (picture.has_depth)
      delta.vertical.add(rounded(boids.z[i] * per_step), motion_of(boids.vz[i]));
  }
  for (; old < picture.size(); ++old) leave();
  return delta;
}

BOIDS_WIDE_LOOPS void write_headings(const BoidTable& boids, bool all, Picture& picture,
                                     std::size_t least_to_compress, std::string& out) {
  static thread_local std::vector<std::uint8_t> turns;
  const auto rows = find_headed(picture, all);
  turns.resize(boids.size());
  std::uint8_t* const turn = turns.data();
  const float* const vx = boids.vx.data();
  const float* const vy = boids.vy.data();
  // For many, working out every direction with vectors beats picking out the wanted ones.
  const bool for_all = 4 * rows.size() > boids.size();
  for (std::size_t i = 0, count = for_all ? boids.size() : 0; i < count; ++i)
    turn[i] = static_cast<std::uint8_t>(direction_of(vx[i], vy[i]));
  std::uint8_t* const heading = picture.heading.data();
  for (std::size_t i = 0; const std::uint32_t row : rows) {
    const std::uint32_t direction = for_all ? turn[row] : direction_of(vx[row], vy[row]);
    turn[i++] = static_cast<std::uint8_t>((direction - heading[row]) & 63U);
    heading[row] = static_cast<std::uint8_t>(64U | direction);
  }
  write_plane({turn, rows.size()}, out, least_to_compress);
}

Result<> read_headings(const v1::CompactBoids& message, Picture& picture) {
  static thread_local std::vector<std::uint8_t> turns;
  const auto rows = find_headed(picture, message.all_headings());
  turns.resize(rows.size());
  TRY(read_plane(message.headings(), turns));
  std::uint8_t* const heading = picture.heading.data();
  for (const std::uint8_t* turn = turns.data(); const std::uint32_t row : rows)
    heading[row] = static_cast<std::uint8_t>(64U | ((heading[row] + *turn++) & 63U));
  return Done{};
}

}  // namespace

const Vec2* heading_vectors() {
  static const auto vectors = [] {
    std::array<Vec2, 64> all;
    for (std::size_t i = 0; i < all.size(); ++i) {
      const float angle = static_cast<float>(i) * std::numbers::pi_v<float> / 32;
      all[i] = {std::cos(angle), std::sin(angle)};
    }
    return all;
  }();
  return vectors.data();
}

std::int32_t step_exponent_for(double pixels_per_unit, const Space& space) {
  // No finer than keeps places below 2^29, with room for a margin's overshoot where there can be
  // one.
  const float reach = std::max({space.width, space.height, space.depth}) +
                      (space.wraps.x && space.wraps.y ? 0 : 1e5F);
  return std::clamp(std::ilogb(0.5 / pixels_per_unit), std::ilogb(reach) - 28, max_step_exponent);
}

Picture encode_compact(const Picture* before, std::uint64_t ticks, const EncoderInput& input,
                       v1::CompactBoids& out) {
  const bool keyframe = before == nullptr || before->step_exponent != input.step_exponent ||
                        before->has_depth != input.space.has_depth() ||
                        ticks > max_ticks_between_snapshots;
  Picture picture = keyframe
                        ? Picture{input.step_exponent, usual_motion_ticks, input.space.has_depth()}
                        : *before;
  const float per_step = std::ldexp(1.0F, -input.step_exponent);
  out.set_keyframe(keyframe);
  out.set_step_exponent(input.step_exponent);
  out.set_ticks(keyframe ? 0 : static_cast<std::uint32_t>(ticks));
  if (input.space.wraps.x) out.set_period_x(rounded(input.space.width * per_step) + 1);
  if (input.space.wraps.y) out.set_period_y(rounded(input.space.height * per_step) + 1);
  out.set_all_headings(input.paused || (!keyframe && (ticks == 0 || ticks > longest_chord)));

  predict(picture, out.ticks());
  const PictureDelta delta = delta_between(picture, input.boids, per_step);
  require(bool(apply_delta(delta, picture)), "the ids of the boids to encode ascend");
  write_delta(delta, input.compress, out);

  static thread_local Pairs residuals;
  find_residuals(input.boids.x, per_step, picture.place.a, out.period_x(), residuals.a);
  find_residuals(input.boids.y, per_step, picture.place.b, out.period_y(), residuals.b);
  correct(residuals, out, picture);
  const std::size_t least = input.compress ? least_worth_compressing : never_compress;
  write_pairs(residuals, *out.mutable_residuals(), least);
  write_headings(input.boids, out.all_headings(), picture, least, *out.mutable_headings());
  out.set_check(check_of(picture));
  if (picture.has_depth) encode_depth(input, picture, out);
  encode_looks(input, picture, out);
  return picture;
}

v1::CompactBoids keyframe_of(const Picture& picture, bool all_headings) {
  v1::CompactBoids out;
  out.set_keyframe(true);
  out.set_step_exponent(picture.step_exponent);
  out.set_ticks(picture.motion_ticks);  // On an empty picture, this only sets motion_ticks.
  PictureDelta everyone{
      .place = picture.place, .motion = picture.motion, .vertical = picture.vertical};
  std::vector<std::uint8_t> headings;
  for (std::uint32_t i = 0, after = 0; i < picture.size(); ++i) {
    everyone.who.add(picture.id[i] - std::exchange(after, picture.id[i] + 1), picture.species[i]);
    if (picture.heading[i] != 0) headings.push_back(picture.heading[i] & 63U);
  }
  write_delta(everyone, true, out);
  out.set_all_headings(all_headings);
  write_plane(headings, *out.mutable_headings());
  out.set_check(check_of(picture));
  if (picture.has_depth) restate_depth(picture, *out.mutable_depth());
  restate_looks(picture, out);
  return out;
}

Result<> CompactDecoder::decode(const v1::CompactBoids& message) {
  const Result<> decoded = read(message);
  has_picture_ = bool(decoded);
  if (decoded) return Done{};
  picture_ = {};
  return decoded.error().at("a snapshot is corrupt");
}

Result<> CompactDecoder::read(const v1::CompactBoids& message) {
  // A recorder that knows no depth writes keyframes without it, but keeps it in what follows them.
  if (message.keyframe())
    picture_ = {message.step_exponent(), usual_motion_ticks, message.has_depth()};
  if ((!has_picture_ && !message.keyframe()) || message.step_exponent() != picture_.step_exponent)
    return Error{"it follows one that did not come"};
  if (message.step_exponent() < min_step_exponent || message.step_exponent() > max_step_exponent ||
      message.ticks() > max_ticks_between_snapshots || message.leaver_count() > picture_.size() ||
      picture_.size() - message.leaver_count() + message.newcomer_count() > max_boids_) {
    return Error{"its header is out of range"};
  }
  predict(picture_, message.ticks());
  const auto delta = TRY(read_delta(message, picture_.has_depth));
  TRY(apply_delta(delta, picture_));
  static thread_local Pairs residuals;
  TRY(read_pairs(message.residuals(), picture_.size(), residuals));
  correct(residuals, message, picture_);
  TRY(read_headings(message, picture_));
  if (check_of(picture_) != message.check()) return Error{"its check does not match"};
  TRY(decode_looks(message, picture_));
  return picture_.has_depth ? decode_depth(message, picture_) : Done{};
}

}  // namespace boids::wire
