#include <algorithm>

#include "common/core/text.hpp"
#include "common/wire/messages.hpp"
#include "server/gateway/decoding/decoder.hpp"

namespace boids::gateway {

Result<sim::VectorsById> decode_vectors(const v1::Vectors& given, const std::string& field) {
  using Numbered = sim::VectorsById::Numbered;
  const int size = given.id_size();
  if (given.x_size() != size || given.y_size() != size ||
      (given.z_size() != size && given.z_size() != 0))
    return Error{field + " needs an x and a y for each id, and a z for each or for none", field};
  std::vector<Numbered> entries;
  entries.reserve(static_cast<std::size_t>(size));
  for (int i = 0; i < size; ++i) {
    const Vec3 vector{given.x(i), given.y(i), given.z_size() > 0 ? given.z(i) : 0};
    if (!(length(vector) <= sim::speed_limit)) {
      return Error{"in " + field + ", the vector for id " + std::to_string(given.id(i)) +
                       " must be finite and at most " + number_text(sim::speed_limit) + " long",
                   field};
    }
    entries.push_back({given.id(i), vector});
  }
  if (!std::ranges::is_sorted(entries, {}, &Numbered::id))
    std::ranges::sort(entries, {}, &Numbered::id);
  if (const auto twice = std::ranges::adjacent_find(entries, {}, &Numbered::id);
      twice != entries.end())
    return Error{"id " + std::to_string(twice->id) + " is in " + field + " twice", field};
  return sim::VectorsById{std::move(entries)};
}

Result<session::Step> decode_step(const v1::Step& step) {
  if (step.ticks() > wire::max_step_ticks) {
    return Error{"a step is at most " + counted(wire::max_step_ticks, "tick") + ", not " +
                     std::to_string(step.ticks()),
                 "ticks", Error::Code::limit};
  }
  if (step.cursors_size() > max_step_cursors || step.steering().id_size() > max_steered) {
    return Error::over_limit("a step has at most " + counted(max_step_cursors, "cursor") +
                             ", and steers at most " + counted(max_steered, "thing"));
  }
  auto steering = TRY(decode_vectors(step.steering(), "steering"));
  auto pushes = TRY(decode_vectors(step.pushes(), "pushes"));
  session::Step result{step.ticks(),
                       {.steering = std::move(steering), .pushes = std::move(pushes)},
                       step.with_state(),
                       step.transient()};
  for (const v1::Cursor& given : step.cursors()) {
    result.actions.cursors.push_back(TRY(decode_cursor(given)));
  }
  return result;
}

}  // namespace boids::gateway
