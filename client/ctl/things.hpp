#pragma once

#include "client/ctl/verbs.hpp"
#include "common/core/outline.hpp"
#include "common/core/thing_kinds.hpp"

// The requests behind add, list, move and remove, for each kind of thing.

namespace boids::ctl {

struct ThingArguments {
  ThingKind kind{};
  std::string which;  ///< An id, a zone's name, or "all".
  std::optional<Point> at;
  std::optional<Point> to;
  std::optional<Point> end;
  std::optional<double> radius;
  std::optional<double> strength;
  Path corners;  ///< Of a wall's curve, or of a zone's outline.

  // These are a zone's.
  std::optional<std::size_t> does;
  std::optional<std::string> species;
  std::optional<std::uint64_t> team;
  std::optional<double> rate;
  std::optional<std::string> text;
  std::optional<std::string> picture;
  std::optional<v1::Box> box;

  std::string kind_name() const { return std::string(kind_info(kind).name); }
  bool has_drawing() const { return text || picture; }
};

Result<Output> add_thing(Context& context, const ThingArguments& arguments);
Result<Output> list_things(Context& context, const ThingArguments& arguments);
Result<Output> move_thing(Context& context, const ThingArguments& arguments);
Result<Output> remove_thing(Context& context, const ThingArguments& arguments);

}  // namespace boids::ctl
