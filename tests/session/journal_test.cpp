#include "server/session/storage/journal.hpp"

#include <future>

#include "server/session/storage/recovery.hpp"
#include "tests/support/faulty_store.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

class JournalTest : public testing::Test {
 protected:
  ~JournalTest() override { disk.release(); }

  /// The future has the error's message, or "" once the write is stored.
  std::future<std::string> submit(session::Write write) {
    const auto told = std::make_shared<std::promise<std::string>>();
    write.summary = "summary";
    write.callbacks.emplace_back(
        [told](const Result<session::Stored>& stored) { told->set_value(error_of(stored)); });
    journal.submit(std::move(write));
    return told->get_future();
  }

  /// Leaves the journal's thread waiting for the disk, with the entry "first".
  std::future<std::string> occupy_disk() {
    disk.hold();
    auto first = submit({.entries = {"first"}});
    EXPECT_TRUE(eventually([this] { return disk.saves_begun == 1; }));
    return first;
  }

  std::vector<std::string> entries() { return disk.load("main")->entries; }

  FaultyStore disk;
  session::Journal journal{disk, "main", 0};
};

TEST_F(JournalTest, AnswersOnlyOnceStoredAndCommitsWhatWaitedTogetherInOrder) {
  const auto first = occupy_disk();
  submit({.entries = {"second"}});
  auto third = submit({.entries = {"third"}});
  EXPECT_EQ(first.wait_for(Duration()), std::future_status::timeout);

  disk.release();
  EXPECT_EQ(third.get(), "");
  EXPECT_THAT(entries(), testing::ElementsAre("first", "second", "third"));
  EXPECT_EQ(disk.saves_begun, 2);
}

TEST_F(JournalTest, ACheckpointMakesEarlierEntriesNeedlessButTheyAreStillAnswered) {
  const session::Stage stage = session::Stage::start(builtin_world("classic").scenario, true);
  const session::State state{stage, stage};
  occupy_disk();
  auto needless = submit({.entries = {"needless"}});
  submit({.checkpoint = state, .with_replaced = true});
  submit({.checkpoint = state});
  auto later = submit({.entries = {"later"}});

  disk.release();
  EXPECT_EQ(needless.get(), "");
  EXPECT_EQ(later.get(), "");
  EXPECT_THAT(entries(), testing::ElementsAre("later"));
  EXPECT_EQ(disk.load("main")->checkpoint, checkpoint_of(state, false).checkpoint);
  EXPECT_TRUE(disk.load("main")->replaced) << "only the superseded checkpoint asked for it";
}

TEST_F(JournalTest, AFailedWriteIsReportedRefusesEditsAndIsRetriedAheadOfLaterOnes) {
  disk.fails = true;
  EXPECT_EQ(submit({.entries = {"first"}}).get(), "the disk is full");
  EXPECT_TRUE(journal.failing());
  EXPECT_THAT(error_of(journal.takes_edits()), testing::HasSubstr("the disk is full"));
  EXPECT_EQ(submit({.entries = {"second"}}).get(), "the disk is full");

  disk.fails = false;
  ASSERT_TRUE(eventually([this] { return !journal.failing(); }));
  EXPECT_EQ(error_of(journal.takes_edits()), "");
  EXPECT_THAT(entries(), testing::ElementsAre("first", "second"));
}

TEST_F(JournalTest, RefusesEditsWhileTooManyWait) {
  occupy_disk();
  for (std::size_t i = 1; i < session::Journal::max_waiting_edits; ++i) submit({});
  EXPECT_EQ(error_of(journal.takes_edits()), "");
  auto last = submit({});
  EXPECT_THAT(error_of(journal.takes_edits()), testing::HasSubstr("too many edits wait"));

  disk.release();
  last.wait();
  EXPECT_EQ(error_of(journal.takes_edits()), "");
}

TEST_F(JournalTest, RefusesEditsWhileTooManyBytesWait) {
  occupy_disk();
  submit({.entries = {std::string(session::Journal::max_waiting_bytes - 1, 'x')}});
  EXPECT_EQ(error_of(journal.takes_edits()), "");
  submit({.entries = {"x"}});
  EXPECT_THAT(error_of(journal.takes_edits()), testing::HasSubstr("too many edits wait"));
}

}  // namespace
}  // namespace boids::test
