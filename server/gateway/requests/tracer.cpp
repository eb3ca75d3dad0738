#include "server/gateway/requests/tracer.hpp"

#include <utility>

namespace boids::gateway {

bool Tracer::is_needed_for(const v1::Request& request) {
  const v1::Reset& start = request.has_reset() ? request.reset() : request.create_session().start();
  return request.place().has_drawing() || request.move().has_drawing() ||
         start.scenario_case() != v1::Reset::SCENARIO_NOT_SET;
}

Result<> Tracer::decode(const v1::Request& request,
                        const std::shared_ptr<const session::Peer>& from,
                        std::function<void(const Result<Decoded>&)> then) {
  const bool is_admin = from->role == v1::ROLE_ADMIN;
  const bool has_picture =
      request.place().drawing().has_picture() || request.move().drawing().has_picture();
  const std::string thread = is_admin ? "admins" : has_picture ? "pictures" : "texts";
  std::multiset<std::string>& waiting = waiting_[thread];
  const std::string& group = from->requester.group;
  if (!is_admin &&
      (waiting.size() >= max_waiting || waiting.count(group) >= max_waiting_of_a_group))
    return Error::unavailable("the server has too many " + thread +
                              " to trace; try again in a moment");
  queue_.run(
      thread,
      [request, from]() -> Result<Decoded> {
        if (from->is_cut_off) return Error::forbidden("the connection has been ended");
        return Decoder().decode(request, 0);
      },
      [&waiting, place = waiting.insert(group),
       then = std::move(then)](const Result<Decoded>& decoded) {
        waiting.erase(place);
        then(decoded);
      });
  return Done{};
}

}  // namespace boids::gateway
