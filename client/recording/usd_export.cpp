#include <cmath>
#include <vector>

#include <fmt/format.h>

#include "client/recording/exports.hpp"
#include "common/core/blending/colours.hpp"
#include "common/core/text.hpp"
#include "common/csv/decimals.hpp"

namespace boids::recording {
namespace {

/// The positions are those of the world, whose y points down the map. The mirror makes USD show
/// them the right way round.
constexpr std::string_view usd_head = R"(#usda 1.0
(
    defaultPrim = "Flock"
    upAxis = "Z"
    metersPerUnit = 0.01
    framesPerSecond = 60
    timeCodesPerSecond = 60
    startTimeCode = {}
    endTimeCode = {}
)

def Xform "Flock"
{{
    float3 xformOp:scale = (1, -1, 1)
    uniform token[] xformOpOrder = ["xformOp:scale"]

    def PointInstancer "Boids"
    {{
        rel prototypes = [{}]
        color3f[] primvars:displayColor (interpolation = "vertex")
)";

/// In body radii, with x ahead and z up: a body of eight faces, a tail, and two wings of two faces.
constexpr std::string_view usd_bird = R"(            def Mesh "Species{}"
            {{
                uniform bool doubleSided = 1
                uniform token subdivisionScheme = "none"
                float3[] extent = [(-1.4, -1.8, -0.26), (1.45, 1.8, 0.3)]
                point3f[] points = [(1.45, 0, 0), (0.4, 0.26, 0), (0.4, 0, 0.22), (0.4, -0.26, 0), (0.4, 0, -0.26),
                    (-0.9, 0, 0), (-0.6, 0, 0), (-1.4, -0.35, 0), (-1.4, 0.35, 0),
                    (0.6, 0.1, 0.05), (-0.25, 0.1, 0.05), (-0.25, 0.9, 0.3), (0.55, 0.9, 0.3), (-0.6, 1.8, 0.2),
                    (0.6, -0.1, 0.05), (-0.25, -0.1, 0.05), (-0.25, -0.9, 0.3), (0.55, -0.9, 0.3), (-0.6, -1.8, 0.2)]
                int[] faceVertexCounts = [3, 3, 3, 3, 3, 3, 3, 3, 3, 4, 3, 4, 3]
                int[] faceVertexIndices = [0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1, 5, 2, 1, 5, 3, 2, 5, 4, 3, 5, 1, 4,
                    6, 8, 7, 12, 11, 10, 9, 12, 13, 11, 14, 15, 16, 17, 16, 18, 17]
            }}
)";

/// Its tick in the film.
std::string time_code_of(const RecordedScene& recorded) {
  return number_text(std::round(1000 * ticks_per_second * to_seconds(recorded.scene.time)) / 1000);
}

/// Four places are more than USD keeps of a quaternion, or a screen shows of a colour.
float shortened(double value) { return static_cast<float>(std::rint(value * 1e4) / 1e4); }

/// Turns x to the heading, with no roll.
std::array<float, 4> orientation_of(Vec3 velocity) {
  const auto half_of = [](Vec2 way) {
    const auto [x, y] = unit(way);
    return unit(x >= 0 ? Vec2{1 + x, y} : Vec2{y, 1 - x});  // Each is exact on its own side.
  };
  const Vec2 yaw = half_of(velocity.xy());
  const Vec2 dive = half_of({length(velocity.xy()), -velocity.z});
  return {shortened(yaw.x * dive.x), shortened(-yaw.y * dive.y), shortened(yaw.x * dive.y),
          shortened(yaw.y * dive.x)};
}

std::array<float, 3> colour_in(const RecordedScene& recorded, const sdk::Body& boid) {
  static const auto lights = [] {
    std::array<float, 256> all{};
    for (std::uint32_t level = 0; level < all.size(); ++level)
      all[level] = shortened(linear_light(level));
    return all;
  }();
  const std::uint32_t rgb = recorded.colour_of(boid);
  return {lights[rgb >> 16U & 255U], lights[rgb >> 8U & 255U], lights[rgb & 255U]};
}

/// Writes `time: [1, 2, 3],` or `time: [(1, 2), (3, 4)],`.
template <std::size_t Width, class Number>
void write_sample(const std::string& time, std::span<const Number> numbers, OutputFile& file) {
  file.write("            " + time + ": [");
  csv::Decimals texts;
  std::array<char, csv::Decimals::most*(csv::decimal_room + 4)> buffer{};
  for (std::size_t first = 0; first < numbers.size(); first += csv::Decimals::most) {
    const auto some = numbers.subspan(first, std::min(csv::Decimals::most, numbers.size() - first));
    texts.set(some);
    char* out = buffer.data();
    for (std::size_t i = 0; i < some.size(); ++i) {
      const std::size_t place = (first + i) % Width;
      if (first + i > 0) *out++ = ',';
      if (Width > 1 && place == 0) *out++ = '(';
      out =
          std::is_same_v<Number, float> ? texts.write_float(out, i) : texts.write_unsigned(out, i);
      if (Width > 1 && place == Width - 1) *out++ = ')';
    }
    file.write({buffer.data(), out});
  }
  file.write("],\n");
}

/// Whether a sample that is the same as the one before is written again.
enum class Repeats : std::uint8_t { written, left_out };

/// `numbers_of` gives an array for a scene and one of its boids. All of an attribute's samples must
/// stand together, so each attribute reads the recording once more.
template <class NumbersOf>
void write_attribute(const Selection& selection, std::string_view declaration, Repeats repeats,
                     OutputFile& file, NumbersOf numbers_of) {
  using Numbers = std::invoke_result_t<NumbersOf, const RecordedScene&, const sdk::Body&>;
  using Number = typename Numbers::value_type;
  constexpr std::size_t width = std::tuple_size_v<Numbers>;
  file.write(fmt::format("        {}.timeSamples = {{\n", declaration));
  std::optional<std::vector<Number>> last;
  std::string held_until;
  selection.for_each([&](const RecordedScene& recorded) {
    if (file.has_failed()) return;
    std::vector<Number> numbers(width * recorded.scene.boids.size());
    for (auto out = numbers.begin(); const sdk::Body& boid : recorded.scene.boids)
      out = std::ranges::copy(numbers_of(recorded, boid), out).out;
    if (repeats == Repeats::left_out && numbers == last) {
      held_until = time_code_of(recorded);
      return;
    }
    // Otherwise a reader would start to blend toward the new values long before they came.
    if (!held_until.empty())
      write_sample<width, Number>(std::exchange(held_until, ""), *last, file);
    write_sample<width, Number>(time_code_of(recorded), numbers, file);
    last = std::move(numbers);
  });
  file.write("        }\n");
}

void write_attributes(const Selection& selection, OutputFile& file) {
  using Scene = const RecordedScene&;
  using Boid = const sdk::Body&;
  const auto three = [](Vec3 value) { return std::array{value.x, value.y, value.z}; };
  write_attribute(selection, "int64[] ids", Repeats::left_out, file,
                  [](Scene, Boid boid) { return std::array{boid.id}; });
  write_attribute(selection, "int[] protoIndices", Repeats::left_out, file,
                  [](Scene, Boid boid) { return std::array<std::uint32_t, 1>{boid.species}; });
  write_attribute(selection, "point3f[] positions", Repeats::written, file,
                  [&](Scene, Boid boid) { return three(boid.at); });
  // With these, nothing streaks across the world between two samples when it wraps or is born.
  write_attribute(selection, "vector3f[] velocities", Repeats::written, file,
                  [&](Scene, Boid boid) { return three(boid.velocity * ticks_per_second); });
  write_attribute(selection, "quath[] orientations", Repeats::written, file,
                  [](Scene, Boid boid) { return orientation_of(boid.velocity); });
  write_attribute(
      selection, "float3[] scales", Repeats::left_out, file, [&](Scene scene, Boid boid) {
        return three(Vec3{1, 1, 1} * (scene.replica->layout.boid_radius() * boid.scale()));
      });
  write_attribute(selection, "color3f[] primvars:displayColor", Repeats::left_out, file, colour_in);
}

}  // namespace

Exported write_usd(const Selection& selection, OutputFile& file) {
  Exported exported;
  std::string first;
  std::string last;
  int species = 1;
  exported.summary = selection.for_each([&](const RecordedScene& recorded) {
    last = time_code_of(recorded);
    if (exported.snapshots++ == 0) first = last;
    exported.boids += recorded.scene.boids.size();
    for (const sdk::Body& boid : recorded.scene.boids)
      species = std::max(species, boid.species + 1);
  });
  std::vector<std::string> prototypes;
  std::string birds;
  for (int i = 1; i <= species; ++i) {
    prototypes.push_back(fmt::format("</Flock/Boids/Prototypes/Species{}>", i));
    birds += fmt::format(usd_bird, i);
  }
  file.write(fmt::format(usd_head, first, last, joined(prototypes, ", ")));
  write_attributes(selection, file);
  file.write("\n        def Scope \"Prototypes\"\n        {\n" + birds + "        }\n    }\n}\n");
  return exported;
}

}  // namespace boids::recording
