#pragma once

#include <string>

#include "common/net/address.hpp"

// Personal tokens, kept in private files so that a member gets back in after its invite has closed.

namespace boids::sdk {

/// `link` holds the invite that was traded for it. If it cannot be kept, it lasts for this run.
void keep_token(const net::Url& link, const std::string& personal_token);

/// The one kept for this session, if the link has no token or the same invite. Otherwise empty.
std::string kept_token(const net::Url& link);

}  // namespace boids::sdk
