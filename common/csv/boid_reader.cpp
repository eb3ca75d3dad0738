#include "common/csv/boid_reader.hpp"

#include "common/core/os/huge_pages.hpp"
#include "common/core/text.hpp"
#include "common/csv/records.hpp"

namespace boids::csv {
namespace {

Result<std::size_t> chosen_frame(const Tracks& tracks, std::optional<double> time) {
  if (time && !tracks.has_time)
    return Error{tracks.name + " has no column of times for --frame; give --columns time=COLUMN"};
  if (time) return tracks.find_frame(*time);
  if (tracks.times.size() == 1) return std::size_t{0};
  const std::string last = number_text(tracks.times.back());
  return Error{tracks.name + " has " + counted(tracks.times.size(), "frame") + ", from " +
               number_text(tracks.times.front()) + " to " + last + "; choose one, as in --frame " +
               last + ", or take all rows as one flock with --columns time=,id="};
}

Result<> match_depth(const Tracks& tracks, BoidFile& file) {
  BoidTable& boids = file.boids;
  if (file.space.has_depth()) {
    if (tracks.depth_fault) return *tracks.depth_fault;
    if (boids.z.size() != boids.size())
      file.warnings.push_back(file.name + " has no z, so its boids start at mid-depth");
  } else if (!boids.z.empty() || !boids.vz.empty() || tracks.depth_fault) {
    boids.z = boids.vz = {};
    if (tracks.times.size() > 1 && tracks.bounds(tracks.rows).extent(2) == 0) return Done{};
    file.warnings.push_back(file.name +
                            " has depth, but the world is flat, so z and vz are dropped; to keep "
                            "them, set world.depth");
  }
  return Done{};
}

}  // namespace

Error BoidFile::locate(Error error) const {
  if (!error.row || *error.row >= boids.size()) return error.at(name);
  if (error.field == "boids" && !space.contains(boids.position(*error.row)))
    error.message += ", or give --fit";
  return error.at(lines.empty() ? name : place(name, lines[*error.row]));
}

Result<BoidFile> boids_for(const Space& space, const Tracks& tracks, const ImportOptions& options) {
  const auto index = TRY(chosen_frame(tracks, options.frame));
  const std::span<const Tracks::Row> rows = tracks.frame(index);
  if (rows.size() > max_boids) {
    return Error::over_limit("a world holds at most " + counted(max_boids, "boid"))
        .at(tracks.place_of(rows[max_boids]));
  }
  const Placement placement =
      options.fit ? tracks.fitted_to({space.width, space.height, space.depth}) : Placement{};
  BoidFile file{tracks.name, space, tracks.boids(rows, placement)};
  if (!tracks.has_ids) file.boids.id.clear();
  if (tracks.files.size() == 1) {
    resize_to_fill(file.lines, rows.size());
    std::ranges::transform(rows, file.lines.begin(), &Tracks::Row::line);
  }
  TRY(match_depth(tracks, file));

  for (const std::string& name : options.variables) {
    if (!tracks.variables.contains(name) && !rows.empty())
      file.warnings.push_back(file.name + " has no " + name + ", so formula.start gives it");
  }
  if (!tracks.undeclared.empty()) {
    file.warnings.push_back(
        file.name + " has " + printable(joined(tracks.undeclared), 200) +
        ", which the world lacks; to keep a state variable, declare it in formula.start first");
  }
  const auto moving = std::ranges::count_if(rows, tracks.velocity_test());
  if (const std::size_t still = rows.size() - static_cast<std::size_t>(moving); still > 0) {
    file.warnings.push_back(file.name + " has no velocity for " + counted(still, "boid") +
                            (still == 1 ? ", which starts" : ", which start") + " at rest");
  }
  return file;
}

}  // namespace boids::csv
