#pragma once

#include <string>

#include "boids/v1/protocol.pb.h"

namespace boids::wire {

/// The line for an event that is otherwise finished. With no `caption`, its text is the summary.
/// The server sends it, and a viewer works it out for an event of a recording that has none.
v1::FeedLine feed_line_of(const v1::Event& event, const std::string& caption = "");

}  // namespace boids::wire
