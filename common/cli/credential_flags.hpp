#pragma once

#include "common/cli/command_line.hpp"

namespace boids::cli {

/// Declares --token and --ca, which mean the same to boidsctl and to the viewer.
inline void add_credential_flags(const Command& program, std::string& token, std::string& ca_file) {
  program.text(
      {"--token", "T", "Default: the link's, BOIDS_TOKEN, or the admin's of your own server"},
      token);
  program.text(
      {"--ca", "FILE.pem", "For wss://, trust this authority (default: BOIDS_CA, or the system's)"},
      ca_file);
}

}  // namespace boids::cli
