#pragma once

#include <vector>

#include "boids/v1/protocol.pb.h"
#include "common/net/address.hpp"

namespace boids::sdk {

/// Which server a client tries next: the one that it was given, and in a cluster those that it is
/// sent on to or told of. Once it has been on wss:// it goes to no ws://, where its token could be
/// read.
class Route {
 public:
  using Servers = google::protobuf::RepeatedPtrField<std::string>;
  static constexpr std::size_t max_servers = 256;

  explicit Route(net::Url given);

  /// Without a token.
  const net::Url& target() const { return target_; }
  bool is_in_cluster() const { return is_in_cluster_; }

  /// The target has let us in.
  void arrive(const Servers& servers);
  /// An error if the way is not safe. Otherwise whether to go at once, which ends after a few
  /// redirects in a row.
  Result<bool> follow(const v1::Redirect& redirect);
  /// The target has failed.
  void try_another();

 private:
  net::Url session_at(const net::Url& server) const;
  void learn(const Servers& servers);

  net::Url target_;
  std::vector<net::Url> servers_;  ///< The given one first.
  bool is_in_cluster_ = false;
  std::size_t turn_;
  int redirects_ = 0;
};

}  // namespace boids::sdk
