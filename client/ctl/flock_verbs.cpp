// spawn, erase, export and import.
#include "client/ctl/verbs.hpp"
#include "client/sdk/transfer.hpp"
#include "common/cli/csv_flags.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::ctl {
namespace {

struct SpawnArguments {
  std::optional<std::uint64_t> count;
  std::optional<Point> at;
  std::string species;
};

Result<> spawn(Context& context, const SpawnArguments& arguments) {
  v1::Request request;
  v1::Spawn& out = *request.mutable_spawn();
  out.set_count(static_cast<std::uint32_t>(*arguments.count));
  if (arguments.at) *out.mutable_at() = wire::to_wire(*arguments.at);
  out.set_species(printable(arguments.species));
  return context.command(request, "spawned " + counted(*arguments.count, "boid"));
}

struct EraseArguments {
  std::optional<Point> at;
  std::optional<double> radius;
};

Result<> erase_boids(Context& context, const EraseArguments& arguments) {
  v1::Request request;
  *request.mutable_erase()->mutable_at() = wire::to_wire(*arguments.at);
  request.mutable_erase()->set_radius(static_cast<float>(*arguments.radius));
  return context.command(request, "erased");
}

std::string transfer_text(std::size_t boids, std::uint64_t tick) {
  return counted(boids, "boid") + " at tick " + std::to_string(tick);
}

Result<> export_file(Context& context, const std::string& path) {
  const auto file = TRY(cli::open_csv(path));
  const auto client = TRY(context.client());
  const auto exported = TRY(sdk::export_boids(*client));
  csv::write_boids(exported.boids, client->replica().space().has_depth(), *file);
  TRY(file->commit());
  context.print_summary(*file, {{"tick", exported.tick}, {"boids", exported.boids.size()}},
                        "exported " + transfer_text(exported.boids.size(), exported.tick));
  return Done{};
}

Result<> import_file(Context& context, const std::string& path, const csv::ImportOptions& options) {
  const auto tracks = TRY(csv::read_tracks(path, options.columns));
  const auto client = TRY(context.client());
  const auto file = TRY(csv::boids_for(client->replica().space(), tracks, options));
  for (const std::string& note : tracks.notes) cli::note(note);
  for (const std::string& warning : file.warnings) cli::warn(warning);
  const auto reply = sdk::import_boids(*client, file.boids);
  if (!reply) return file.locate(reply.error());
  context.print({{"tick", reply->tick()}, {"boids", file.boids.size()}},
                "imported " + transfer_text(file.boids.size(), reply->tick()));
  return Done{};
}

}  // namespace

void add_flock_verbs(Verbs& verbs) {
  auto& arguments = verbs.arguments<SpawnArguments>();
  const cli::Command verb = verbs.add(
      "spawn", "Add boids", [&arguments](Context& context) { return spawn(context, arguments); });
  verb.whole({"count", "N", "How many boids to add"}, arguments.count, 1, max_boids).required();
  verb.point({"--at", "X,Y[,Z]",
              "Where; with no Z, at mid-depth (default: wherever the scenario starts its boids)"},
             arguments.at);
  verb.text({"--species", "NAME", "Of which species (default: shared among all)"},
            arguments.species);
  verb.examples({"boidsctl spawn 1000", "boidsctl spawn 50 --at 300,200"});

  auto& circle = verbs.arguments<EraseArguments>();
  const cli::Command erase =
      verbs.add("erase", "Remove the boids in a circle or a ball",
                [&circle](Context& context) { return erase_boids(context, circle); });
  erase.point({"--at", "X,Y[,Z]", "Its centre; with no Z, it erases at every height"}, circle.at)
      .required();
  erase.number({"--radius", "R", "Its radius"}, circle.radius, 0, 1e9).required();
  erase.examples({"boidsctl erase --at 300,200 --radius 80"});

  auto& path = verbs.arguments<std::string>();
  verbs
      .add("export", "Write every boid at one tick to a CSV file",
           [&path](Context& context) { return export_file(context, path); })
      .examples({"boidsctl export flock.csv", "boidsctl export - | head"})
      .text({"file", "FILE.csv", "Gets the columns x,y,vx,vy,id,species, and with depth z,vz"},
            path)
      .required();

  auto& options = verbs.arguments<csv::ImportOptions>();
  const cli::Command import = verbs.add(
      "import", "Replace the boids with those of a CSV file, or with a frame of tracks",
      [&path, &options](Context& context) { return import_file(context, path, options); });
  import
      .text({"file", "FILE.csv", "Needs the columns x,y, and may have vx,vy,z,vz,id,species"}, path)
      .required();
  cli::add_import_flags(import, options);
  import.examples({"boidsctl import flock.csv", "zcat flock.csv.gz | boidsctl import -",
                   "boidsctl import fish.csv --frame 120 --fit"});
}

}  // namespace boids::ctl
