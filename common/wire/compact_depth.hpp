#pragma once

#include "common/wire/compact.hpp"

// The part of a compact snapshot that carries z. These come after the picture's boids have been
// moved on and its newcomers added.

namespace boids::wire {

/// Brings the picture's z up to date, and writes how.
void encode_depth(const EncoderInput& input, Picture& picture, v1::CompactBoids& out);

/// For a keyframe whose newcomers give exactly this picture.
void restate_depth(const Picture& picture, v1::CompactDepth& out);

Result<> decode_depth(const v1::CompactBoids& message, Picture& picture);

}  // namespace boids::wire
