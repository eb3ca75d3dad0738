#include "server/app/offline/sweep_rows.hpp"

#include <algorithm>
#include <cstdio>

#include "common/cli/command_line.hpp"
#include "common/core/text.hpp"

namespace boids::app {
namespace {

constexpr std::size_t max_table_bytes = std::size_t{4} << 30U;

/// Takes the next line from the text, with its newline if it has one.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
  text.remove_prefix(line.size());
  return line;
}

/// Takes what follows the last such mark off the text, and the mark too.
std::string_view take_after(char mark, std::string_view& text) {
  const std::size_t at = text.rfind(mark);
  const std::string_view end = text.substr(at + 1);
  text = text.substr(0, at == text.npos ? 0 : at);
  return end;
}

struct CheckedRow {
  std::string_view row, fingerprint;
  std::uint64_t run = 0;
};

/// None if the line is damaged: a crash can leave half a row, or zeros, and a disk can change any
/// byte.
std::optional<CheckedRow> checked_row_in(std::string_view line) {
  const std::string_view sum = take_after('-', line);
  if (sum != digest_of(line) + "\n") return std::nullopt;
  const auto run = parse_unsigned(take_after('-', line));
  const std::string_view fingerprint = take_after(',', line);
  return run ? std::optional(CheckedRow{line, fingerprint, *run}) : std::nullopt;
}

}  // namespace

Result<> check_not_replaced(const std::string& input, const std::string& table) {
  if (const auto file = identity_of(input); !file || file != identity_of(table)) return Done{};
  return Error{"the table would replace " + printable(input) + "; choose another --out"};
}

Result<SweepRows> SweepRows::open(const SweepPlan& plan, const Options& options) {
  SweepRows rows(plan, options);
  rows.file_ = TRY(OutputFile::open(options.out, csv_format));
  if (!options.sweep.parts.empty() || rows.file_->draft_path().empty()) return rows;
  // The table can be written, but its draft would be left behind if the sweep were killed.
  rows.file_.reset();
  auto partial = AppendFile::open(options.out + ".partial");
  if (partial.failed_with(Error::Code::unavailable))
    return Error{partial.error().message + "; give each sweep and each shard its own --out"};
  rows.partial_ = TRY(std::move(partial));
  TRY(rows.resume());
  return rows;
}

std::string SweepRows::checked_line(std::uint64_t run, const std::string& row) const {
  const std::string line = row + "," + plan_->fingerprint() + "-" + std::to_string(run);
  return line + "-" + digest_of(line) + "\n";
}

Result<> SweepRows::resume() {
  const auto content = TRY(read_file(partial_->path(), max_table_bytes));
  const Error foreign{printable(partial_->path()) +
                      " holds the runs of another sweep, shard or version; repeat that command to "
                      "finish it, or delete the file, or choose another --out"};
  std::string_view rest = content;
  if (const std::string_view header = take_line(rest); header != checked_header()) {
    const bool is_ours = header.ends_with(",check\n") || checked_header().starts_with(header);
    if (!is_ours || !rest.empty()) return foreign;
    TRY(partial_->truncate(0));
    return partial_->append(checked_header());
  }
  const std::vector<std::uint64_t> runs = plan_->runs();
  std::size_t damaged = 0;
  while (!rest.empty()) {
    const auto line = checked_row_in(take_line(rest));
    if (!line) {
      ++damaged;
    } else if (line->fingerprint == plan_->fingerprint() &&
               std::ranges::binary_search(runs, line->run)) {
      rows_[line->run] = line->row;
    } else {
      return foreign;
    }
  }
  if (damaged > 0)
    cli::note("leaving out " + counted(damaged, "damaged line") + " of " +
              printable(partial_->path()));
  return partial_->truncate(content.rfind('\n') + 1);
}

Result<> SweepRows::join() {
  const std::size_t total = plan_->runs().size();
  for (std::uint64_t part = 1;; ++part) {
    const std::string path = name_of_part(options_->sweep.parts, part);
    const std::size_t missing = total - rows_.size();
    if (missing == 0 && !identity_of(path)) return Done{};
    // Any table that is there is then left from an earlier sweep.
    if (identity_of(path + ".partial"))
      return Error{printable(path) + " is not finished; run its shard to the end"};
    if (!identity_of(path) && part > 1) {
      return Error{"the parts lack " + counted(missing, "run") + "; either " + printable(path) +
                   " is missing, or an earlier part was cut short"};
    }
    TRY(check_not_replaced(path, options_->out));
    const auto content = TRY(read_file(path, max_table_bytes));
    TRY(take_part(path, content));
  }
}

Result<> SweepRows::take_part(const std::string& path, std::string_view content) {
  const std::string foreign =
      " is of another sweep or version; give --join all the other flags that the shards had, and "
      "remove the parts of earlier sweeps";
  if (const std::string_view header = take_line(content); header != checked_header()) {
    if (header.ends_with(",check\n")) return Error{printable(path) + foreign};
    return Error{printable(path) + " is not a table as --shard writes it; run its shard again"};
  }
  for (std::size_t number = 2; !content.empty(); ++number) {
    const auto line = checked_row_in(take_line(content));
    const auto fault = [&](const char* what) {
      return Error{printable(path) + ":" + std::to_string(number) + ": " + what};
    };
    if (!line) return fault("this row is damaged, or was edited; run its shard again");
    if (line->fingerprint != plan_->fingerprint()) return Error{printable(path) + foreign};
    if (!rows_.emplace(line->run, line->row).second) {
      return fault(
          "an earlier part has this run too; give each shard its own I and the same N in --shard "
          "I/N");
    }
  }
  return Done{};
}

Result<> SweepRows::add(std::uint64_t run, const std::string& row) {
  rows_[run] = row;
  return partial_ ? partial_->append(checked_line(run, row)) : Done{};
}

Result<> SweepRows::finish() {
  if (!file_) file_ = TRY(OutputFile::open(options_->out, csv_format));
  const bool is_part = options_->sweep.shard.has_value();
  file_->write(is_part ? checked_header() : plan_->header() + "\n");
  for (const auto& [run, row] : rows_) file_->write(is_part ? checked_line(run, row) : row + "\n");
  TRY(file_->commit());
  if (partial_) std::remove(partial_->path().c_str());
  return Done{};
}

std::string SweepRows::give_up() {
  if (!partial_) return finish() ? "only their rows were written" : "nothing was kept";
  return "they are kept in " + printable(partial_->path()) + ", and the same command carries on";
}

}  // namespace boids::app
