#pragma once

#include <array>
#include <optional>
#include <string>

#include "common/core/result.hpp"

namespace boids::csv {

/// About the largest that a float holds.
inline constexpr double largest_number = 3.4e38;

/// A finite number with a decimal point or a decimal comma.
std::optional<double> number_in(std::string_view field);

/// A date, a time of day, or both.
struct Moment {
  /// Since 1970 began, or with no date since midnight. The first takes 01/02/2024 for February,
  /// and the second for January. One that makes no date is NaN.
  std::array<double, 2> seconds{};
  bool has_date = false;
};

std::optional<Moment> moment_in(const std::string& field);

/// Whether the field is how a tracking program says that it lost an animal.
bool is_gap(std::string_view field);

/// Reads the numbers of one file, and notices when it leaves in doubt which mark groups thousands.
class Numbers {
 public:
  explicit Numbers(char delimiter) : delimiter_(delimiter) {}

  /// The number is one that a float can hold.
  Result<double> read(std::string_view column, std::string_view field, std::uint32_t line);
  /// The decimal mark, once no further number with it can tell anything new.
  std::optional<char> settled_mark() const;

  /// Semicolons go with decimal commas, and commas with decimal points. Any other pairing needs
  /// one number that settles it.
  Result<> check_unambiguous(const std::string& name) const;

 private:
  char delimiter_;
  char mark_ = '\0';
  bool proven_ = false;
  std::string first_;
  std::uint32_t first_line_ = 0;
};

}  // namespace boids::csv
