#include "server/app/offline/sweep_rows.hpp"

#include <algorithm>
#include <cstdio>

#include "common/cli/csv_flags.hpp"
#include "common/core/text.hpp"

namespace boids::app {
namespace {

constexpr std::size_t max_partial_bytes = std::size_t{4} << 30U;

}  // namespace

Result<SweepRows> SweepRows::open(const SweepPlan& plan, const std::string& path) {
  SweepRows rows;
  rows.header_ = plan.header() + "\n";
  rows.file_ = TRY(cli::open_csv(path));
  if (rows.file_->draft_path().empty()) return rows;
  auto partial = AppendFile::open(path + ".partial");
  if (partial.failed_with(Error::Code::unavailable))
    return Error{partial.error().message + "; give each sweep and each shard its own --out"};
  rows.partial_ = TRY(std::move(partial));
  TRY(rows.resume(plan));
  return rows;
}

Result<> SweepRows::resume(const SweepPlan& plan) {
  const auto content = TRY(read_file(partial_->path(), max_partial_bytes));
  const std::string mark = "# unfinished boids sweep ";
  const std::string start = mark + plan.fingerprint() + "\nrun," + header_;
  if (!content.starts_with(start)) {
    const bool has_no_runs = content.starts_with(mark) && std::ranges::count(content, '\n') <= 2;
    if (!content.empty() && !has_no_runs) {
      return Error{printable(partial_->path()) +
                   " holds the runs of another sweep or version; repeat that command to finish it, "
                   "or delete the file, or choose another --out"};
    }
    TRY(partial_->truncate(0));
    return partial_->append(start);
  }
  // A crash can leave half a row, or zeros. What follows the last whole row is run again.
  const std::vector<std::uint64_t> runs = plan.runs();
  std::size_t kept = start.size();
  for (std::size_t end = 0; (end = content.find('\n', kept)) != std::string::npos; kept = end + 1) {
    const std::string line = content.substr(kept, end - kept);
    const auto run = parse_unsigned(line.substr(0, line.find(',')));
    if (!run || !std::ranges::binary_search(runs, *run)) break;
    const std::string row = line.substr(line.find(',') + 1);
    const std::string label = plan.label_of(*run) + ",";
    if (!row.starts_with(label) || row.find('\0') != std::string::npos ||
        std::cmp_not_equal(std::ranges::count(row.substr(label.size()), ','),
                           plan.columns().size()))
      break;
    rows_[*run] = row + "\n";
  }
  return partial_->truncate(kept);
}

Result<> SweepRows::add(std::uint64_t run, std::string row) {
  const std::string& kept = rows_[run] = std::move(row) + "\n";
  return partial_ ? partial_->append(std::to_string(run) + "," + kept) : Done{};
}

Result<> SweepRows::finish() {
  file_->write(header_);
  for (const auto& [run, row] : rows_) file_->write(row);
  TRY(file_->commit());
  if (partial_) std::remove(partial_->path().c_str());
  return Done{};
}

std::string SweepRows::give_up() {
  if (!partial_) return finish() ? "only their rows were written" : "nothing was kept";
  return "they are kept in " + printable(partial_->path()) + ", and the same command carries on";
}

}  // namespace boids::app
