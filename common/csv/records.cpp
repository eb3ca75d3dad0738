#include "common/csv/records.hpp"

#include <algorithm>
#include <cmath>
#include <istream>

#include "common/core/text.hpp"
#include "common/csv/numbers.hpp"
#include "common/csv/scanning.hpp"

namespace boids::csv {
namespace {

constexpr std::size_t max_fields = 16384;  // As many columns as a spreadsheet has.
/// Small enough to be in the processor's cache still when it is split.
constexpr std::size_t piece_bytes = std::size_t{256} << 10U;

/// Finds the ends of several cells at once, so that reading one need not wait for the one before.
class Separators {
 public:
  Separators(const char* start, const char* end, char delimiter)
      : block_(start), end_(end), delimiter_(delimiter) {}

  /// No cell ends between `at` and this. Each call must be for a later place.
  [[gnu::always_inline]] const char* first_from(const char* at) {
    if (at - block_ < scanning::block_bytes) {
      if (const std::uint64_t later = bits_ >> (at - block_); later != 0)
        return at + std::countr_zero(later);
    }
    for (block_ = at; end_ - block_ >= scanning::block_bytes; block_ += scanning::block_bytes) {
      bits_ = scanning::separators_in(block_, delimiter_);
      if (bits_ != 0) return block_ + std::countr_zero(bits_);
    }
    bits_ = 0;
    return block_;
  }

 private:
  const char* block_;
  const char* end_;
  char delimiter_;
  std::uint64_t bits_ = 0;
};

scanning::Bytes in_every_byte(char letter) {
  return scanning::Bytes{} + static_cast<std::uint8_t>(letter);
}

}  // namespace

Records::Records(std::string_view text, char delimiter)
    : rest_(text), delimiter_(delimiter), start_(std::to_address(text.begin())) {
  kinds_['\n'] = kinds_['\r'] = ends_line;
  kinds_[' '] = kinds_['\t'] = delimiter == ' ' ? blank | delimits : blank;
  if (delimiter != ' ') kinds_[static_cast<unsigned char>(delimiter)] = delimits;
}

std::vector<std::string> Records::fields() const {
  std::vector<std::string> texts;
  texts.reserve(size_);
  for (const Cell& cell : cells()) texts.emplace_back(cell.text);
  return texts;
}

void Records::expect_number(std::size_t field) {
  cells_.resize(std::max(cells_.size(), field + 1));
  cells_[field].expects_number = true;
}

double Records::plain_number(std::string_view text) const {
  double value = NAN;
  if (text.empty() || text[0] > '9') return value;
  if (text.data() - start_ >= scanning::number_room &&
      scanning::read_short_number(text, in_every_byte(mark_), value))
    return value;
  if (mark_ == '.') value = parse_double(text).value_or(NAN);
  return std::abs(value) <= largest_number ? value : NAN;
}

inline const char* Records::read_text(const char* at, const char* stop, Cell& cell) const {
  const char* const end = text_end();
  while (stop != end && !is(delimits | ends_line, *stop)) ++stop;
  const char* last = stop;
  while (last != at && is(blank, last[-1])) --last;
  cell.text = {at, last};
  return stop;
}

const char* Records::read_quoted(const char* at, Cell& cell) {
  const char* const end = text_end();
  const char* const first = at + 1;
  std::size_t parts = 0;  // A doubled quote stands for itself.
  for (; at != end && *at == '"'; ++at, ++parts) {
    at = std::find(at + 1, end, '"');
    if (at == end) return nullptr;
  }
  const std::string_view inside(first, at - 1);
  next_line_ += static_cast<std::uint32_t>(std::ranges::count(inside, '\n'));
  while (at != end && is(blank, *at) && !is(delimits, *at)) ++at;
  at = read_text(at, at, cell);
  if (parts == 1 && cell.text.empty()) {
    cell.text = trimmed(inside);
    if (cell.expects_number && inside.find('\n') == inside.npos)
      cell.number = plain_number(cell.text);
    return at;
  }
  std::string text;
  for (std::size_t i = 0; i < inside.size(); i += inside[i] == '"' ? 2U : 1U) text += inside[i];
  text = std::string(trimmed(text)).append(cell.text);
  cell.text = *spliced_.emplace_back(std::make_shared<const std::string>(std::move(text)));
  return at;
}

inline const char* Records::read_cell(const char* at, const char* stop, Cell& cell) {
  cell.number = NAN;
  while (at != text_end() && is(blank, *at)) ++at;
  if (at != text_end() && *at == '"') return read_quoted(at, cell);
  stop = read_text(at, std::max(at, stop), cell);
  if (cell.expects_number) cell.number = plain_number(cell.text);
  return stop;
}

inline Records::Outcome Records::split() {
  spliced_.clear();
  const char* at = std::to_address(rest_.begin());
  const char* const end = text_end();
  const bool has_room = at - start_ >= scanning::number_room;
  const scanning::Bytes mark = in_every_byte(mark_);
  Separators separators(at, end, delimiter_);
  Cell* cell = cells_.data();
  for (const Cell* past = cell + cells_.size();; ++cell, ++at) {
    if (cell == past) [[unlikely]] {
      if (cells_.size() >= max_fields) return Outcome::too_wide;
      cell = &cells_.emplace_back();
      past = cell + 1;
    }
    const char* const stop = separators.first_from(at);
    if (cell->expects_number && has_room && stop != end && is(delimits | ends_line, *stop) &&
        scanning::read_short_number({at, stop}, mark, cell->number)) [[likely]] {
      cell->text = {at, stop};
      at = stop;
    } else {
      at = read_cell(at, stop, *cell);
      if (at == nullptr) return Outcome::open_quote;
      if (at == end) break;
    }
    if (!is(delimits, *at)) break;
  }
  rest_ = {at, end};
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : rest_.empty() ? 0 : 1);
  ++next_line_;
  size_ = width_ = static_cast<std::size_t>(cell - cells_.data()) + 1;
  while (width_ > 0 && cells_[width_ - 1].text.empty()) --width_;
  return Outcome::whole;
}

/// Puts more of the stream after what is left. A record that is longer than a piece doubles it.
bool Records::read_piece() {
  const std::string kept(rest_);
  const std::size_t count = std::min(unread_, std::max(piece_bytes, kept.size()));
  piece_.resize(kept.size() + count);
  std::ranges::copy(kept, piece_.begin());
  rest_ = {piece_.data(), piece_.size()};
  start_ = piece_.data();
  unread_ -= count;
  return !stream_->read(&piece_[kept.size()], static_cast<std::streamsize>(count)).fail();
}

Result<bool> Records::next() {
  while (bytes_left() > 0) {
    const std::string_view from = rest_;
    line_ = next_line_;
    const Outcome outcome = split();
    if (outcome == Outcome::too_wide)
      return Error::over_limit("a row may have at most " + counted(max_fields, "column"));
    if (unread_ > 0 && (outcome == Outcome::open_quote || rest_.empty())) {
      // The record may go on in the next piece.
      rest_ = from;
      next_line_ = line_;
      if (!read_piece()) return Error{"the file could not be read to its end"};
    } else if (outcome == Outcome::open_quote) {
      return Error{"a quote opens here and is never closed"};
    } else if (width_ > 0) {
      return true;
    } else if (size_ > 1) {
      ++empty_rows_;
    }
  }
  return false;
}

}  // namespace boids::csv
