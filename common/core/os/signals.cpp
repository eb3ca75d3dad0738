#include "common/core/os/signals.hpp"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>

#include <fcntl.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "common/core/require.hpp"

namespace boids {
namespace {

// A handler runs on any thread, at any moment up to the exit. So all that it reads is atomic, and
// is never freed.

struct UnfinishedFile {
  std::string path;
  const UnfinishedFile* next;
};

std::atomic<const UnfinishedFile*> unfinished_files;
std::atomic<Duration> stop_patience;
std::atomic<Time> stop_requested_at{Time::max()};
std::atomic<int> stop_event{-1};

void remove_unfinished_files() {
  for (const UnfinishedFile* file = unfinished_files; file != nullptr; file = file->next)
    unlink(file->path.c_str());
}

void clean_up_and_end(int number) {
  remove_unfinished_files();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void request_stop(int number) {
  const int error_number = errno;
  const Time now = Clock::now();
  if (Time first = Time::max(); stop_requested_at.compare_exchange_strong(first, now)) {
    eventfd_write(stop_event, 1);
  } else if (now - first > stop_patience.load()) {
    clean_up_and_end(number);
  }
  errno = error_number;
}

bool is_ignored(int number) {
  struct sigaction action{};
  sigaction(number, nullptr, &action);
  return action.sa_handler == SIG_IGN;
}

void set_handler(int number, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(number, &action, nullptr);
}

}  // namespace

void clean_up_at_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    if (!is_ignored(number)) set_handler(number, clean_up_and_end);
  }
  std::signal(SIGXFSZ, SIG_IGN);
  // Xlib calls exit() when the display goes, which runs no local destructor.
  std::atexit(remove_unfinished_files);
}

void remove_at_signal(const std::string& path) {
  auto* const file = new UnfinishedFile{path, unfinished_files};
  while (!unfinished_files.compare_exchange_weak(file->next, file)) {
  }
}

void catch_stop_signals(Duration patience) {
  if (stop_event < 0) stop_event = eventfd(0, EFD_CLOEXEC);
  require(stop_event >= 0, "a descriptor is free when a program starts");
  stop_patience = patience;
  // A script's background job starts with SIGINT ignored, and the script may still send it one.
  set_handler(SIGINT, request_stop);
  set_handler(SIGTERM, request_stop);
  if (!is_ignored(SIGHUP)) set_handler(SIGHUP, request_stop);
}

bool stop_requested() { return stop_requested_at.load() != Time::max(); }

int open_stop_descriptor() { return fcntl(stop_event, F_DUPFD_CLOEXEC, 0); }

}  // namespace boids
