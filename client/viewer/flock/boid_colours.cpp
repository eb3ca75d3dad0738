#include "client/viewer/flock/boid_colours.hpp"

#include <utility>

#include "common/core/blending/colours.hpp"
#include "common/core/wide_loops.hpp"

namespace boids::viewer {
namespace {

bool has_usual_colours(const sdk::Replica& replica) {
  return std::ranges::none_of(replica.parameters, [&](const v1::Parameter& parameter) {
    if (parameter.type() != v1::Parameter::TYPE_COLOUR) return false;
    const auto value = replica.settings.find(parameter.key());
    return value == replica.settings.end() ||
           value->second.text() != parameter.default_value().text();
  });
}

/// Nearly the angle, in turns, for far less work.
float turns_of(Vec2 heading) {
  const float half = (1 - heading.x / (std::abs(heading.x) + std::abs(heading.y))) / 4;
  return heading.y < 0 ? 1 - half : half;
}

/// The inverse of turns_of().
Vec2 heading_at(float turns) {
  const float across = std::abs(4 * turns - 2) - 1;
  return unit(Vec2{across, std::copysign(1 - std::abs(across), 0.5F - turns)});
}

/// `part` is from 0 to 1. Headings go round a user's own colours, and speeds from first to last.
Colour on_ramp(const std::vector<std::uint32_t>& own, bool by_speed, float part) {
  if (own.empty())
    return by_speed ? palette::of_speed(part) : colour_of(palette::of_heading(heading_at(part)));
  const auto colour = [&](std::size_t i) { return own[i % own.size()]; };
  constexpr std::size_t steps = 64;
  const std::size_t along =
      static_cast<std::size_t>(part * steps) * (own.size() - (by_speed ? 1 : 0));
  return Colour::of(blended_colour(colour(along / steps), colour(along / steps + 1),
                                   static_cast<double>(along % steps) / steps));
}

BOIDS_WIDE_LOOPS void look_up_colours(const BoidColours::Key key,
                                      const std::uint32_t* __restrict table,
                                      const Batch& __restrict batch,
                                      const Vec2Column& __restrict headings,
                                      Column<std::uint32_t>& __restrict colours) {
  Column<std::int32_t> places;
  for (std::size_t i = 0; i < batch_size; ++i)
    places[i] = key.of(batch.species(i), batch.shade(i), batch.velocity(i), headings[i]);
  for (std::size_t i = 0; i < batch_size; ++i) colours[i] = table[places[i]];
}

}  // namespace

BoidColours::BoidColours(const sdk::Replica& replica, const sdk::Scene& scene,
                         const Preferences& preferences) {
  const std::vector<std::uint32_t>& own = preferences.palette.colours;
  const auto colouring = static_cast<Colouring>(preferences.colours);
  const bool is_automatic = colouring == Colouring::automatic;
  const bool is_plain = is_automatic && (own.empty() ? has_usual_colours(replica)
                                                     : replica.layout.species_size() < 2);
  const bool is_natural = is_plain && own.empty() && preferences.is_scenic();
  const bool by_species = is_automatic ? !is_plain || is_natural : colouring == Colouring::species;
  // Darker, to stand out from a bright sky.
  const auto toned = [&](Colour colour) {
    return preferences.is_light() && own.empty() ? mixed(palette::silhouette, colour, 0.45F)
                                                 : colour;
  };
  key_ = {by_species ? UINT32_MAX : 0, colouring == Colouring::speed,
          1 / std::fmax(scene.readings.mean_speed(), 1e-6F)};
  auto entry = table_.begin();
  for (std::uint32_t i = 0; i <= ramp_steps; ++i)
    *entry++ = word_of(toned(on_ramp(own, key_.by_speed, static_cast<float>(i) / ramp_steps)));
  for (std::uint32_t i = 0; i < max_species; ++i) {
    const v1::Species& species = std::cmp_less(i, replica.layout.species_size())
                                     ? replica.layout.species(static_cast<int>(i))
                                     : v1::Species::default_instance();
    const bool has_shades = is_automatic && !species.shades().empty();
    const Colour natural = preferences.is_light() ? palette::silhouette : palette::silver;
    const Colour whole =
        is_natural ? natural
                   : toned(Colour::of(own.empty() ? species.colour() : own[i % own.size()]));
    for (std::uint8_t shade = 0; shade < max_shades; ++shade)
      *entry++ = word_of(has_shades ? Colour::of(sdk::colour_of(species, shade)) : whole);
    shaded_ |= (has_shades ? 1U : 0U) << i;
  }
  key_.off_ramp |= shaded_;
}

std::int32_t BoidColours::Key::of(std::uint32_t species, std::uint32_t shade, Vec3 velocity,
                                  Vec2 heading) const {
  // The scale runs from half the flock's mean speed to a quarter above it.
  const float part =
      by_speed ? (length(velocity) * per_speed - 0.5F) * (4.0F / 3) : turns_of(heading);
  const float kept = std::min(part > 0 ? part : 0, 1.0F);
  const auto along = static_cast<std::int32_t>(kept * ramp_steps);
  const auto own = static_cast<std::int32_t>(ramp_steps + 1 + species * max_shades + shade);
  return (off_ramp >> species & 1U) != 0 ? own : along;
}

Colour BoidColours::of(const sdk::Body& boid, Vec2 heading) const {
  const std::int32_t place = key_.of(boid.species, boid.shade, boid.velocity, heading);
  return std::bit_cast<Colour>(table_[static_cast<std::size_t>(place)]);
}

void BoidColours::of(const Batch& batch, const Vec2Column& headings,
                     Column<std::uint32_t>& colours) const {
  look_up_colours(key_, table_.data(), batch, headings, colours);
}

}  // namespace boids::viewer
