#pragma once

#include <atomic>
#include <memory>

#include "server/store/store.hpp"

namespace boids::test {

/// Real SQLite in memory, whose writes a test can hold up or make fail.
class FaultyStore final : public store::Store {
 public:
  std::atomic<bool> fails = false;
  std::atomic<int> saves_begun = 0;
  std::atomic<int> loads = 0;
  /// Loading the session "slow" waits while this is set.
  std::atomic<bool> stalls_loading = false;

  /// Until release(), a write waits before it does anything.
  void hold() { is_held_ = true; }
  void release() {
    is_held_ = false;
    is_held_.notify_all();
  }

  Result<Summaries> summaries() override { return real_->summaries(); }
  Result<Content> load(const std::string& name) override {
    ++loads;
    if (name == "slow") stalls_loading.wait(true);
    return real_->load(name);
  }
  Result<> create(const std::string& name, const std::string& summary,
                  const Content& content) override {
    return real_->create(name, summary, content);
  }
  Result<> save(const std::string& name, const std::string& summary, const Content& added,
                std::uint64_t fence) override {
    ++saves_begun;
    const Result<> allowed = begin_write();
    return allowed ? real_->save(name, summary, added, fence) : allowed;
  }
  Result<> erase(const std::string& name) override { return real_->erase(name); }
  Result<> set_aside(const std::string& name, Part part) override {
    return real_->set_aside(name, part);
  }
  Result<News> token_news(std::uint64_t since) override { return real_->token_news(since); }
  Result<> change_tokens(const Changes& changes) override {
    const Result<> allowed = begin_write();
    return allowed ? real_->change_tokens(changes) : allowed;
  }

 private:
  Result<> begin_write() {
    is_held_.wait(true);
    return fails ? Result<>(Error{"the disk is full"}) : Done{};
  }

  std::unique_ptr<store::Store> real_ = std::move(*store::open_sqlite(""));
  std::atomic<bool> is_held_ = false;
};

}  // namespace boids::test
