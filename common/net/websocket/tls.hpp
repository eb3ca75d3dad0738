#pragma once

#include <memory>
#include <string>

#include "common/core/result.hpp"

namespace boost::asio::ssl {
class context;  // NOLINT(readability-identifier-naming)
}

namespace boids::net {

/// Certificates and settings, shared by any number of connections. Null means no TLS.
using Tls = std::shared_ptr<boost::asio::ssl::context>;

/// Both files are PEM.
Result<Tls> server_tls(const std::string& certificate_chain_file, const std::string& key_file);

/// Trusts the authorities in a PEM file, or with no file the system's.
Result<Tls> client_tls(const std::string& authorities_file);

}  // namespace boids::net
