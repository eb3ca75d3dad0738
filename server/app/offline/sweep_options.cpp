#include "server/app/offline/sweep_options.hpp"

#include <algorithm>
#include <cmath>

#include <spdlog/fmt/fmt.h>

#include "common/cli/command_line.hpp"
#include "common/core/text.hpp"
#include "server/app/offline/series.hpp"
#include "server/sim/world/world.hpp"

namespace boids::app {
namespace {

/// A mark inside brackets, as in a formula's vec(1, 0), does not split.
std::vector<std::string> split_at(char mark, const std::string& text) {
  std::vector<std::string> parts(1);
  for (int depth = 0; const char letter : text) {
    depth += (letter == '(' ? 1 : 0) - (letter == ')' ? 1 : 0);
    if (letter == mark && depth == 0) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  for (std::string& part : parts) part = std::string(trimmed(part));
  return parts;
}

Result<std::vector<std::string>> values_in(const std::string& text) {
  const std::vector<std::string> parts = split_at(':', text);
  if (parts.size() == 1 || !parse_double(parts[0])) return split_at(',', text);
  const double from = *parse_double(parts[0]);
  const auto to = parse_double(parts[1]);
  const auto count = parse_unsigned(parts.back());
  if (parts.size() != 3 || !to || !std::isfinite(*to - from) || count < 2 ||
      count > max_sweep_runs) {
    return Error{"needs a range as FROM:TO:COUNT, where COUNT is how many values, from 2 to " +
                 std::to_string(max_sweep_runs) + ", not " + in_quotes(text)};
  }
  std::vector<std::string> values;
  const auto steps = static_cast<double>(*count - 1);
  for (std::uint64_t i = 0; i < *count; ++i) {
    const auto done = static_cast<double>(i);
    const double value = (from * (steps - done) + *to * done) / steps;
    // The row then says 0.3 for 0.30000000000000004, and the run takes just what the row says.
    const bool is_zero = std::abs(value) < 1e-12 * std::abs(*to - from);
    values.push_back(fmt::format("{:.12g}", is_zero ? 0 : value));
  }
  return values;
}

}  // namespace

Result<> read_vary(const std::string& text, SweepOptions& sweep) {
  const auto pair = cli::parse_pair(text);
  if (!pair) return Error{"must be KEY=A,B,C or KEY=FROM:TO:COUNT, not " + in_quotes(text)};
  if (pair->key == "seed") return Error{"cannot vary the seed; give --seeds N or --seeds FROM:TO"};
  if (std::ranges::count(sweep.axes, pair->key, &SweepAxis::key) > 0)
    return Error{"names " + pair->key + " twice; give all its values in one list"};
  auto values = TRY(values_in(pair->value));
  std::set<std::string> seen;
  for (const std::string& value : values) {
    const auto number = parse_double(value);
    if (!seen.insert(number ? number_text(*number) : value).second)
      return Error{"gives " + pair->key + " the value " + in_quotes(value) + " twice"};
  }
  sweep.axes.push_back({pair->key, std::move(values)});
  return Done{};
}

Result<> read_seeds(const std::string& text, SweepOptions& sweep) {
  const std::vector<std::string> parts = split_at(':', text);
  const auto from = parts.size() == 1 ? 1 : parse_unsigned(parts[0]);
  const auto to = parse_unsigned(parts.back());
  if (parts.size() > 2 || !from || !to || *to < *from || *to - *from >= max_sweep_runs ||
      *to > sim::max_seed) {
    return Error{
        fmt::format("must be N, or FROM:TO such as 11:20, for 1 to {} seeds of at most {}, not {}",
                    max_sweep_runs, sim::max_seed, in_quotes(text))};
  }
  sweep.seeds = *to - *from + 1;
  sweep.first_seed = parts.size() == 1 ? std::nullopt : from;
  return Done{};
}

Result<> read_until(const std::string& text, SweepOptions& sweep) {
  if (sweep.until) return Error{"is given twice, but a sweep has only one condition"};
  const std::size_t sign = text.find_first_of("<>");
  const auto bound = parse_double(trimmed(sign == text.npos ? "" : text.substr(sign + 1)));
  if (!bound || !std::isfinite(*bound)) {
    return Error{"must be 'MEASURE<VALUE' or 'MEASURE>VALUE', in quotes for the shell, not " +
                 in_quotes(text)};
  }
  sweep.until = {std::string(trimmed(text.substr(0, sign))), text[sign] == '>', *bound};
  return Done{};
}

std::vector<std::string> statistic_names() {
  std::vector<std::string> names;
  names.reserve(statistics.size());
  for (const Statistic& each : statistics) names.emplace_back(each.name);
  return names;
}

Result<> read_statistic(const std::string& text, SweepOptions& sweep) {
  if (std::ranges::count(statistics, text, &Statistic::name) == 0)
    return Error{"must be one of " + joined(statistic_names()) + ", not " + in_quotes(text)};
  sweep.statistics.insert(text);
  return Done{};
}

Result<> read_shard(const std::string& text, SweepOptions& sweep) {
  const std::size_t slash = text.find('/');
  const auto shard = parse_unsigned(text.substr(0, slash));
  const auto shards = parse_unsigned(slash == std::string::npos ? "" : text.substr(slash + 1));
  if (!shard || !shards || *shard == 0 || *shard > *shards || *shards > max_sweep_runs)
    return Error{"must be I/N, where I counts from 1 to N, such as 1/8, not " + in_quotes(text)};
  sweep.shard = shard;
  sweep.shards = *shards;
  return Done{};
}

std::string name_of_part(std::string pattern, std::uint64_t shard) {
  const std::size_t at = pattern.find("{}");
  return at == std::string::npos ? pattern : pattern.replace(at, 2, std::to_string(shard));
}

Result<> read_join(const std::string& text, SweepOptions& sweep) {
  sweep.parts = text;
  if (text.find("{}") != std::string::npos) return Done{};
  return Error{"needs {} in place of the shard's number, as in part-{}.csv, not " +
               in_quotes(text)};
}

}  // namespace boids::app
