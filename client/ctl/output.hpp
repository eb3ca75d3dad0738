#pragma once

#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "boids/v1/world.pb.h"
#include "common/core/writing/qr_code.hpp"

namespace boids::ctl {

using Json = nlohmann::ordered_json;
using Rows = std::vector<std::vector<std::string>>;

/// Columns padded to line up. Cells may be anyone's text.
std::string table(const Rows& rows);

std::string terminal_picture(const QrCode& code);

/// A whole number has no decimal point, so that a count reads as an integer in every language.
Json to_json(const v1::Value& value);

Json to_json(const v1::Policy& policy);
/// Empty if nothing is out of the ordinary.
std::string policy_text(const v1::Policy& policy);

}  // namespace boids::ctl
