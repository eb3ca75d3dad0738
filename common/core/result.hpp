#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "common/core/require.hpp"

namespace boids {

struct Error {
  enum class Code : std::uint8_t {
    // These are the protocol's Error.Code, in its order.
    invalid,
    not_found,
    limit,
    unavailable,
    unauthenticated,
    forbidden,
    not_stored,
    // These are the server's own. A client is told `invalid` for the first, else `unavailable`.
    name_taken,
    out_of_room,  ///< The disk, or Redis, is full.
    damaged,      ///< What was read is not what was written.
  };

  /// A stretch of one line of a text. Lines and columns count from 1.
  struct Place {
    std::uint32_t line = 1;
    std::uint32_t column = 1;
    std::uint32_t length = 0;
  };

  std::string message;  ///< For people: what was received and what is allowed.
  std::string field{};  ///< The parameter key or message field at fault, if any.
  Code code = Code::invalid;
  std::optional<std::uint32_t> row{};  ///< The index of the imported boid at fault.
  std::optional<Place> place{};        ///< Of the mistake in the formula that `field` names.

  static Error over_limit(std::string text) { return {std::move(text), "", Code::limit}; }
  static Error unavailable(std::string text) { return {std::move(text), "", Code::unavailable}; }
  static Error forbidden(std::string text) { return {std::move(text), "", Code::forbidden}; }
  static Error not_found(std::string text) { return {std::move(text), "", Code::not_found}; }
  static Error out_of_room(std::string text) { return {std::move(text), "", Code::out_of_room}; }
  static Error damaged(std::string text) { return {std::move(text), "", Code::damaged}; }

  /// The same error, with the place where it happened in front.
  [[nodiscard]] Error at(const std::string& where) const {
    return {where + ": " + message, field, code, row, place};
  }
};

struct Done {};

/// A value, or why there is none. `Result<>` is for actions that return nothing.
template <class T = Done>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const { return value_.has_value(); }
  bool failed_with(Error::Code code) const { return !value_ && error_.code == code; }

  T& operator*() {
    require(value_.has_value(), "a result is checked before use");
    return *value_;
  }
  const T& operator*() const {
    require(value_.has_value(), "a result is checked before use");
    return *value_;
  }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }
  /// As Error::at, for use with TRY.
  Result at(const std::string& where) && { return value_ ? std::move(*this) : error_.at(where); }
  /// Moves the value out.
  T take() { return std::move(**this); }

  const Error& error() const {
    require(!value_.has_value(), "only a failed result is asked for its error");
    return error_;
  }

 private:
  std::optional<T> value_;
  Error error_;
};

}  // namespace boids

/// The value of a Result. If it has none, the enclosing function returns its error:
/// `const Settings settings = TRY(assigned(before, changes));`. Not for coroutines.
#define TRY(...)                                    \
  __extension__({                                   \
    auto tried_result = (__VA_ARGS__);              \
    if (!tried_result) return tried_result.error(); \
    tried_result.take();                            \
  })
