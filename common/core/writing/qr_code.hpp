#pragma once

#include <string>
#include <vector>

#include "common/core/result.hpp"

namespace boids {

/// Square, by rows, with true for dark. It includes the light border that a scanner needs.
using QrCode = std::vector<std::vector<bool>>;

Result<QrCode> qr_code_of(const std::string& text);

}  // namespace boids
