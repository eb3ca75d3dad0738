#include "common/csv/boid_writer.hpp"

#include <algorithm>
#include <vector>

#include "common/core/text.hpp"

namespace boids::csv {
namespace {

/// Text from elsewhere as a field that neither breaks the row nor runs as a spreadsheet formula.
std::string text_field(const std::string& text) {
  std::string field = printable(text);
  if (field.find_first_of("=+-@") == 0) field.insert(0, "'");
  if (field.find_first_of(",\"") == std::string::npos) return field;
  std::string quoted = "\"";
  for (const char letter : field) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

void write_boids(const BoidTable& boids, OutputFile& file) {
  write_header("", file);
  write_rows("", boids, file);
}

void write_header(std::string_view prefix, OutputFile& file) {
  file.write(std::string(prefix) + "x,y,vx,vy,id,species\n");
}

void write_rows(std::string_view prefix, const BoidTable& boids, OutputFile& file) {
  std::vector<std::string> species(max_species);
  std::transform(boids.species_names.begin(),
                 boids.species_names.begin() +
                     static_cast<std::ptrdiff_t>(std::min(boids.species_names.size(), max_species)),
                 species.begin(), text_field);
  std::string line;
  for (std::size_t row = 0; row < boids.size(); ++row) {
    line = prefix;
    for (const float value : {boids.x[row], boids.y[row], boids.vx[row], boids.vy[row]}) {
      line.append(number_text(value)).push_back(',');
    }
    line.append(std::to_string(boids.id.empty() ? row : boids.id[row])).push_back(',');
    line.append(species[boids.species_of(row)]).push_back('\n');
    file.write(line);
  }
}

}  // namespace boids::csv
