#include "client/ctl/verbs.hpp"
#include "common/core/text.hpp"

namespace boids::ctl {
namespace {

struct SpeciesArguments {
  std::string name;
  std::vector<cli::Pair> settings;
};

Result<> add_species(Context& context, const SpeciesArguments& arguments) {
  v1::Request request;
  request.mutable_add_species()->set_name(printable(arguments.name));
  add_settings(arguments.settings, *request.mutable_add_species()->mutable_settings());
  return context.command(request, "added the species " + printable(arguments.name));
}

Result<> remove_species(Context& context, const SpeciesArguments& arguments) {
  v1::Request request;
  request.mutable_remove_species()->set_name(printable(arguments.name));
  return context.command(request, "removed the species " + printable(arguments.name));
}

Result<> list_species(Context& context) {
  const auto reply = TRY(context.call(status_request()));
  const auto& population = reply.status().measures().population();
  Json entries = Json::array();
  Rows rows{{"name", "boids", "colour"}};
  for (const v1::Species& species : (*context.client())->replica().layout.species()) {
    const auto living = std::ranges::find(population, species.name(), &v1::Population::species);
    if (living == population.end()) continue;
    const std::string colour = "#" + hex_text(species.colour(), 6);
    entries.push_back({{"name", species.name()}, {"boids", living->boids()}, {"colour", colour}});
    rows.push_back({species.name(), std::to_string(living->boids()), colour});
  }
  context.print(entries, table(rows));
  return Done{};
}

}  // namespace

void add_species_verbs(Verbs& verbs) {
  auto& arguments = verbs.arguments<SpeciesArguments>();
  const cli::Command group = verbs.group("species", "Add, list or remove kinds of boid");
  group.examples({"boidsctl species add swift --set count=300 --set max_speed=5",
                  "boidsctl set species.swift.noise=0.4", "boidsctl species list",
                  "boidsctl species remove swift"});

  const cli::Command adder =
      verbs.add(group, "add", "Add a species, which starts as a copy of the first",
                [&arguments](Context& context) { return add_species(context, arguments); });
  adder.text({"species", "NAME", "Its name: up to 24 of a-z, 0-9, _ and -"}, arguments.name)
      .required();
  adder
      .pairs({"--set", "KEY=VALUE", "Change one of its parameters; may be repeated"},
             arguments.settings)
      .suggests(cli::Topic::settings);

  verbs.add(group, "list", "Show each species with its population", list_species);
  verbs
      .add(group, "remove", "Remove a species and its boids",
           [&arguments](Context& context) { return remove_species(context, arguments); })
      .text({"species", "NAME", "The species to remove"}, arguments.name)
      .required();
}

}  // namespace boids::ctl
