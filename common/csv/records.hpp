#pragma once

#include <array>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/result.hpp"

namespace boids::csv {

/// NAME:LINE, for the start of a message.
inline std::string place(const std::string& name, std::uint32_t line) {
  return name + ":" + std::to_string(line);
}

/// Splits delimited text into records, with RFC 4180 quoting and any kind of line ending.
class Records {
 public:
  struct Cell {
    std::string_view text;  ///< Without quotes or surrounding blanks. It lasts until next().
    /// If one is expected here, and it is plain to read and fits a float. Otherwise it is NaN.
    double number = 0;
    bool expects_number = false;
  };

  /// The text must outlive this object. A space as the delimiter stands for any run of blanks.
  Records(std::string_view text, char delimiter);

  /// Moves to the next record that is not blank. There are no comments: a row that starts with
  /// #DIV/0! must not vanish. False at the end.
  Result<bool> next();

  std::span<const Cell> cells() const { return {cells_.data(), size_}; }
  /// Copies of the cells' texts.
  std::vector<std::string> fields() const;
  /// How many fields there are before the empty ones at the end.
  std::size_t width() const { return width_; }
  /// Where the current record starts, counting from 1.
  std::uint32_t line() const { return line_; }
  /// How many rows of nothing but delimiters have been skipped so far.
  std::uint32_t empty_rows() const { return empty_rows_; }
  char delimiter() const { return delimiter_; }
  std::size_t bytes_left() const { return rest_.size() + unread_; }

  /// Reads on in a longer text, of which it was given the start.
  void extend_to(std::string_view whole) {
    rest_ = whole.substr(static_cast<std::size_t>(rest_.data() - whole.data()));
  }
  /// After the text come this many bytes of the stream, which it reads a piece at a time. It must
  /// not be copied after that.
  void extend_into(std::istream& stream, std::size_t bytes) {
    stream_ = &stream;
    unread_ = bytes;
  }

  /// From now on, that field's cell has its number.
  void expect_number(std::size_t field);
  /// Until this is called, only whole numbers are plain.
  void expect_decimal_mark(char mark) { mark_ = mark; }

 private:
  enum Kind : std::uint8_t { blank = 1, delimits = 2, ends_line = 4 };
  enum class Outcome : std::uint8_t { whole, open_quote, too_wide };

  bool is(unsigned kinds, char letter) const {
    return (kinds_[static_cast<unsigned char>(letter)] & kinds) != 0;
  }
  Outcome split();
  // Each returns where the cell ends, which is not before any `stop`. An open quote gives null.
  const char* read_cell(const char* at, const char* stop, Cell& cell);
  const char* read_text(const char* at, const char* stop, Cell& cell) const;
  const char* read_quoted(const char* at, Cell& cell);
  double plain_number(std::string_view text) const;
  const char* text_end() const { return std::to_address(rest_.end()); }
  bool read_piece();

  std::string_view rest_;
  char delimiter_;
  const char* start_;                      ///< Of the text or the piece that `rest_` is in.
  char mark_ = '\n';                       ///< No number has this one.
  std::array<std::uint8_t, 256> kinds_{};  ///< Of each character.
  std::vector<Cell> cells_;                ///< As many as the longest record so far had.
  std::size_t size_ = 0, width_ = 0;
  /// Those texts of this record that are no stretch of the file, such as one with a quote in it.
  std::vector<std::shared_ptr<const std::string>> spliced_;
  std::istream* stream_ = nullptr;
  std::size_t unread_ = 0;
  std::vector<char> piece_;
  std::uint32_t line_ = 0;
  std::uint32_t next_line_ = 1;
  std::uint32_t empty_rows_ = 0;
};

}  // namespace boids::csv
