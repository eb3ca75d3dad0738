#pragma once

#include <functional>
#include <memory>
#include <string>

#include "client/viewer/camera.hpp"
#include "client/viewer/things/plan.hpp"
#include "client/viewer/things/selection.hpp"
#include "common/net/loop/background_queue.hpp"

namespace boids::viewer {

/// Has the server make a zone of a word or a picture. A selected zone that does the same gets the
/// new shape instead, since two that gather would share the flock.
class ZoneMaker {
 public:
  /// `look_from_above` is for a world with depth, where a word cannot be read from the side.
  ZoneMaker(net::Loop& loop, RemoteSession& remote, Selection& selection, const Camera& camera,
            std::function<void()> look_from_above)
      : remote_(remote),
        selection_(selection),
        camera_(camera),
        look_from_above_(std::move(look_from_above)),
        reader_(loop) {}

  /// What a new zone does.
  v1::Zone::Does does = zone_kinds().front().does;
  /// The zone whose shape the next drawing replaces. Null if that adds one.
  const v1::Thing* replaced() const;

  /// These two do nothing while it is busy.
  void form_word(const std::string& text, std::function<void()> refused);
  /// The file is read, and shrunk to fit a message, on another thread. A failure goes to the feed.
  void form_picture(const std::string& path);
  /// Until the last drawing is answered, another would not know which zone to replace.
  bool is_busy() const { return is_busy_; }

 private:
  /// For a new zone.
  Rect room() const;
  void form(v1::Drawing drawing, std::function<void()> refused);

  RemoteSession& remote_;
  Selection& selection_;
  const Camera& camera_;
  std::function<void()> look_from_above_;
  bool is_busy_ = false;
  /// A picture may be ready only after this has gone.
  std::shared_ptr<ZoneMaker*> self_ = std::make_shared<ZoneMaker*>(this);
  net::BackgroundQueue reader_;
};

}  // namespace boids::viewer
