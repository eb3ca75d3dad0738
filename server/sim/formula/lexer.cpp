#include "server/sim/formula/lexer.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "common/core/text.hpp"

namespace boids::sim::formula {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_';
}

std::size_t size_of_name(std::string_view rest) {
  std::size_t size = 0;
  while (size < rest.size() && (is_letter(rest[size]) || is_digit(rest[size]) || rest[size] == '.'))
    ++size;
  return size;
}

/// With any letters that follow it, so that "2pi" is one mistake.
std::size_t size_of_number(std::string_view rest) {
  const std::size_t size = size_of_name(rest);
  const bool has_signed_exponent = size + 1 < rest.size() && is_digit(rest[size + 1]) &&
                                   (rest[size] == '-' || rest[size] == '+') &&
                                   (rest[size - 1] == 'e' || rest[size - 1] == 'E');
  return has_signed_exponent ? size + 1 + size_of_name(rest.substr(size + 1)) : size;
}

std::size_t size_of_symbol(std::string_view rest) {
  for (const std::string_view pair : {"<=", ">=", "==", "!="}) {
    if (rest.starts_with(pair)) return 2;
  }
  for (const std::string_view pair : {"**", "//", "+=", "-=", "*=", "/="}) {
    if (rest.starts_with(pair)) return 0;
  }
  return std::string_view("+-*/<>=(),;").find(rest[0]) != rest.npos ? 1 : 0;
}

/// What other languages and word processors write, with what to write here.
Error stranger_at(std::string_view text, std::size_t at) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 20> advice{{
      {"+=", "a = a + b"}, {"-=", "a = a - b"},
      {"*=", "a = a * b"}, {"/=", "a = a / b"},
      {"**", "pow(x, y)"}, {"^", "pow(x, y)"},
      {"%", "mod(a, b)"},  {"&&", "and"},
      {"||", "or"},        {"|", "length(v) or abs(x)"},
      {"\u03c0", "pi"},    {"\u00b0", "angles in radians: 90 * pi / 180"},
      {"!", "not"},        {"?", "if(condition, a, b)"},
      {"[", "vec(x, y)"},  {"//", "# before a comment"},
      {"\u2212", "-"},     {"\u2013", "-"},
      {"\u00d7", "*"},     {"\u00a0", "an ordinary space"},
  }};
  const std::string_view rest = text.substr(at);
  for (const auto& [theirs, ours] : advice) {
    if (!rest.starts_with(theirs)) continue;
    return mistake_in(text, {at, at + theirs.size()},
                      "a formula has no " + in_quotes(theirs) + "; write " + std::string(ours));
  }
  std::size_t size = 1;
  while (size < rest.size() && character_count(rest.substr(0, size + 1)) == 1) ++size;
  return mistake_in(text, {at, at + size}, "a formula has no " + in_quotes(rest.substr(0, size)));
}

}  // namespace

Error mistake_in(std::string_view text, Stretch at, std::string message) {
  const std::string_view before = text.substr(0, at.begin);
  const std::size_t end = std::min(at.end, text.find('\n', at.begin));
  const auto characters = [](std::string_view part) {
    return static_cast<std::uint32_t>(character_count(part));
  };
  return {.message = std::move(message),
          .place = Error::Place{static_cast<std::uint32_t>(std::ranges::count(before, '\n')) + 1,
                                characters(before.substr(before.rfind('\n') + 1)) + 1,
                                characters(text.substr(at.begin, end - at.begin))}};
}

Result<std::vector<Token>> tokens_of(std::string_view text) {
  std::vector<Token> tokens;
  int depth = 0;  // Of brackets.
  for (std::size_t at = 0; (at = text.find_first_not_of(" \n", at)) != text.npos;) {
    const std::string_view rest = text.substr(at);
    if (rest[0] == '#') {
      at = text.find('\n', at);
      continue;
    }
    const char first = rest[0] == '.' && rest.size() > 1 ? rest[1] : rest[0];
    // The name of a species or a zone may have hyphens, and letters of any script.
    const auto follows = [&](std::string_view word, std::string_view symbol) {
      return tokens.size() > 1 && tokens.end()[-2].text == word && tokens.back().text == symbol;
    };
    const bool is_users_name =
        (follows("among", "=") || follows("inside", "(") || follows("toward", "(")) && depth > 0 &&
        size_of_symbol(rest) == 0;
    const auto [kind, size] =
        is_users_name
            ? std::pair(Token::Kind::name, std::min(rest.find_first_of(" \n,()#;"), rest.size()))
        : is_digit(first)  ? std::pair(Token::Kind::number, size_of_number(rest))
        : is_letter(first) ? std::pair(Token::Kind::name, size_of_name(rest))
                           : std::pair(Token::Kind::symbol, size_of_symbol(rest));
    if (size == 0) return stranger_at(text, at);
    Token& token = tokens.emplace_back(Token{kind, rest.substr(0, size), {at, at + size}});
    at += size;
    depth += int{token.text == "("} - int{token.text == ")"};
    if (kind != Token::Kind::number) continue;
    const auto number = parse_double(token.text);
    if (!number) {
      return mistake_in(text, token.at,
                        in_quotes(token.text) + " is not a number; write one as 0.5 or 1e-3, " +
                            "and a product with *");
    }
    token.number = *number;
  }
  const std::size_t end = tokens.empty() ? 0 : tokens.back().at.end;
  tokens.push_back({.at = {end, end}});
  return tokens;
}

}  // namespace boids::sim::formula
