#pragma once

#include <string>

#include <gtest/gtest.h>

#include "tests/support/process.hpp"

namespace boids::test {

/// A self-signed certificate for localhost, in NAME.pem and NAME.key.
struct Certificate {
  Certificate(const Sandbox& files, const std::string& name)
      : file(files.path(name + ".pem")), key(files.path(name + ".key")) {
    const Finished made =
        run({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
             "-nodes", "-days", "2", "-subj", "/CN=" + name, "-addext",
             "subjectAltName=DNS:localhost", "-keyout", key, "-out", file});
    EXPECT_EQ(made.code, 0) << made.err;
  }

  std::string file;
  std::string key;
};

}  // namespace boids::test
