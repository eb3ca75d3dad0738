#include "common/csv/numbers.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>

#include "common/core/text.hpp"
#include "common/csv/records.hpp"

namespace boids::csv {
namespace {

constexpr std::string_view minus_sign = "\u2212";

bool could_be_thousands(std::string_view text, std::size_t mark) {
  const std::size_t start = text.find_first_of("0123456789");
  return text.size() - mark == 4 && mark > start && mark - start <= 3 && text[start] != '0';
}

/// Reads the first of the formats that fits the start of the text, and moves past it.
std::optional<std::tm> take_format(const char*& text, std::initializer_list<const char*> formats) {
  for (const char* const format : formats) {
    std::tm parts{};
    const char* const end = strptime(text, format, &parts);
    if (end == nullptr || parts.tm_year < -900) continue;  // A year of two digits could be the day.
    text = end;
    return parts;
  }
  return std::nullopt;
}

double start_of(const std::optional<std::tm>& date) {
  if (!date) return NAN;
  const auto day = std::chrono::year(date->tm_year + 1900) / (date->tm_mon + 1) / date->tm_mday;
  const auto days = static_cast<double>(std::chrono::sys_days(day).time_since_epoch().count());
  return day.ok() ? 86'400 * days : NAN;
}

}  // namespace

std::optional<double> number_in(std::string_view field) {
  auto value = parse_double(field);
  if (!value) {
    std::string plain(field);
    if (plain.starts_with(minus_sign)) plain.replace(0, minus_sign.size(), "-");
    std::ranges::replace(plain, ',', '.');
    value = parse_double(plain);
  }
  return value && std::isfinite(*value) ? value : std::nullopt;
}

bool is_gap(std::string_view field) {
  if (std::ranges::any_of(field, [](char c) { return c >= '0' && c <= '9'; })) return false;
  const std::string word = lower_case(field);
  return word.empty() || word == "-" || word == "na" || word == "n/a" || word == "#n/a" ||
         word == "null" || word == "none" || parse_double(word);
}

std::optional<Moment> moment_in(const std::string& field) {
  const char* text = field.c_str();
  const char* other_way = text;
  const auto by_month = take_format(other_way, {"%m/%d/%Y"});
  const auto by_day = take_format(text, {"%d/%m/%Y"});
  const auto sure = take_format(text, {"%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d-%b-%Y", "%d %b %Y"});
  text = std::max(text, other_way);
  const bool date = by_month || by_day || sure;
  Moment moment{{}, date};
  if (date) {
    moment.seconds = {start_of(sure ? sure : by_day), start_of(sure ? sure : by_month)};
    if (*text == '\0') return moment;
    if (*text == 'T') ++text;
  }
  // With no date, 12:30.5 is minutes and seconds, and 12:30 could be either.
  auto time = take_format(text, {"%H:%M:%S", date ? "%H:%M" : "%M:%S.", "%M:%S,"});
  if (!time) return std::nullopt;
  if (*text == '.' || *text == ',') ++text;
  const std::string fraction(text, std::strspn(text, "0123456789"));
  text += fraction.size();
  if (take_format(text, {" AM", " am"})) time->tm_hour %= 12;
  if (take_format(text, {" PM", " pm"})) time->tm_hour = time->tm_hour % 12 + 12;
  const auto zone = take_format(text, {" %z", " UTC", " GMT"}).value_or(std::tm{}).tm_gmtoff;
  const auto whole = time->tm_hour * 3600 + time->tm_min * 60 + time->tm_sec - zone;
  for (double& each : moment.seconds)
    each += static_cast<double>(whole) + parse_double("0." + fraction).value_or(0);
  return *text == '\0' ? std::optional(moment) : std::nullopt;
}

Result<double> Numbers::read(std::string_view column, std::string_view field, std::uint32_t line) {
  const auto value = number_in(field);
  if (!value || std::abs(*value) > largest_number) {
    const bool grouped =
        std::ranges::count_if(field, [](char c) { return c == '.' || c == ','; }) > 1;
    return Error{std::string(column) + " is " + (field.empty() ? "empty" : in_quotes(field)) +
                 ", not a finite number" + (grouped ? "; remove the thousands separators" : "")};
  }
  const std::size_t mark = field.find_first_of(".,");
  if (mark == std::string::npos) return *value;
  if (mark_ != '\0' && field[mark] != mark_) {
    return Error{std::string(column) + " is " + in_quotes(field) + ", but line " +
                 std::to_string(first_line_) + " has " + in_quotes(first_) +
                 "; use one decimal mark, and no thousands separators"};
  }
  if (mark_ == '\0') std::tie(mark_, first_, first_line_) = std::tie(field[mark], field, line);
  proven_ = proven_ || !could_be_thousands(field, mark);
  return *value;
}

std::optional<char> Numbers::settled_mark() const {
  const bool usual = (mark_ == ',') == (delimiter_ == ';');
  return mark_ != '\0' && (proven_ || usual) ? std::optional(mark_) : std::nullopt;
}

Result<> Numbers::check_unambiguous(const std::string& name) const {
  if (mark_ == '\0' || settled_mark()) return Done{};
  return Error{in_quotes(first_) + " could be a fraction or thousands; add a trailing 0 to a " +
               "fraction, or remove the thousands separators"}
      .at(place(name, first_line_));
}

}  // namespace boids::csv
