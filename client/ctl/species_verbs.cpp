#include "client/ctl/verbs.hpp"
#include "common/core/text.hpp"

namespace boids::ctl {
namespace {

Result<Output> add_species(Context& context, const std::string& name,
                           const std::vector<cli::Pair>& settings) {
  v1::Request request;
  request.mutable_add_species()->set_name(printable(name));
  add_settings(settings, *request.mutable_add_species()->mutable_settings());
  return context.command(request, "added the species " + printable(name));
}

Result<Output> remove_species(Context& context, const std::string& name) {
  v1::Request request;
  request.mutable_remove_species()->set_name(printable(name));
  return context.command(request, "removed the species " + printable(name));
}

Result<Output> list_species(Context& context) {
  const auto reply = TRY(context.call(wire::bare_request(v1::Request::kGetStatus)));
  const auto& population = reply.status().measures().population();
  Json list = Json::array();
  Rows rows{{"name", "boids", "colour"}};
  for (const v1::Species& species : (*context.client())->replica().layout.species()) {
    const auto living = std::ranges::find(population, species.name(), &v1::Population::species);
    if (living == population.end()) continue;
    const std::string colour = "#" + hex_text(species.colour(), 6);
    list.push_back({{"name", species.name()}, {"boids", living->boids()}, {"colour", colour}});
    rows.push_back({species.name(), std::to_string(living->boids()), colour});
  }
  return Output{list, table(rows)};
}

}  // namespace

void add_species_verbs(Verbs& verbs) {
  auto& name = verbs.arguments<std::string>();
  auto& settings = verbs.arguments<std::vector<cli::Pair>>();
  const cli::Command group = verbs.group("species", "Add, list or remove kinds of boid");
  group.examples({"boidsctl species add swift --set count=300 --set max_speed=5",
                  "boidsctl set species.swift.noise=0.4", "boidsctl species list",
                  "boidsctl species remove swift"});

  const cli::Command adder =
      verbs.add(group, "add", "Add a species, which starts as a copy of the first", add_species,
                name, settings);
  adder.argument({"species", "NAME", "Its name: up to 24 letters, digits, _ and -"}, name);
  adder.pairs({"--set", "KEY=VALUE", "Change one of its parameters; may be repeated"}, settings)
      .suggests(cli::Topic::settings);

  verbs.add(group, "list", "Show each species with its population", list_species);
  verbs.add(group, "remove", "Remove a species and its boids", remove_species, name)
      .argument({"species", "NAME", "The species to remove"}, name);
}

}  // namespace boids::ctl
