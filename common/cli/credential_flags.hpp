#pragma once

#include "common/cli/command_line.hpp"

namespace boids::cli {

/// Declares --token and --ca, which mean the same to boidsctl and to the viewer.
inline void add_credential_flags(const Command& program, std::string& token, std::string& ca_file) {
  program.text({"--token", "T",
                "The token that lets you in (default: the link's, BOIDS_TOKEN, or your own "
                "server's admin token)"},
               token);
  program.text(
      {"--ca", "FILE.pem", "For wss://, trust this authority (default: BOIDS_CA, or the system's)"},
      ca_file);
}

}  // namespace boids::cli
