#pragma once

#include <string>

#include "common/core/clock.hpp"

// The stop signals are SIGINT (Ctrl-C), SIGTERM and SIGHUP (a closed terminal). A SIGHUP that was
// ignored when the program started, as under nohup, stays ignored.

namespace boids {

/// For the start of a program. From then on a stop signal or SIGPIPE removes the unfinished files
/// before it ends the process, and a write past the limit on file size fails instead of ending it.
void clean_up_at_signals();

/// Names an unfinished file. Nothing else may ever have that name, since it is not forgotten.
void remove_at_signal(const std::string& path);

/// From now on a stop signal only asks the program to stop. Signals often come in bursts, so
/// further ones do nothing until `patience` has passed since the first; then one ends the process.
void catch_stop_signals(Duration patience);
bool stop_requested();
/// A new descriptor, which is readable once a stop has been requested.
int open_stop_descriptor();

}  // namespace boids
