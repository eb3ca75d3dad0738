// How the programs treat pipes, links and oversized files, and what a signal leaves behind.
#include <csignal>
#include <filesystem>
#include <set>

#include <gmock/gmock.h>
#include <sys/stat.h>

#include "common/core/text.hpp"
#include "tests/support/clients.hpp"
#include "tests/support/server.hpp"

namespace boids::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

/// Runs lines of shell in a folder of their own.
class Files : public testing::Test {
 protected:
  Words command(const std::string& line) const {
    // The tests themselves may have been started with signals ignored.
    return {"env",
            "--default-signal",
            "--chdir",
            folder.path(""),
            "bash",
            "-o",
            "pipefail",
            "-c",
            "PATH=\"$0:$PATH\"; " + line,
            program_path("")};
  }
  Finished shell(const std::string& line) const { return run(command(line), environment); }
  Finished succeeds(const std::string& line) const {
    Finished finished = shell(line);
    EXPECT_EQ(finished.code, 0) << line << "\n" << finished.err;
    return finished;
  }
  /// A paused one, for boidsctl to talk to.
  void start_server() {
    server = std::make_unique<Server>();
    server->json({"reset", "--paused"});
    environment["BOIDS_URL"] = server->url();
  }
  std::string content(const std::string& name) const { return content_of(folder.path(name)); }
  std::set<std::string> names() const {
    std::set<std::string> all;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path("")))
      all.insert(entry.path().filename());
    return all;
  }
  bool comes_to_hold(std::size_t files) const {
    return eventually([&] { return names().size() == files; });
  }

  Sandbox folder;
  Environment environment;
  std::unique_ptr<Server> server;
  const std::string classic = "boids-server simulate --scenario classic ";
  const std::string endless = classic + "--ticks 99999999 ";
  const std::string sample = "'" + source_path("tests/data/recording-format-1.boids") + "'";
};

TEST_F(Files, BoidsctlAppendsToStdoutUnderEachOfItsNames) {
  start_server();
  succeeds("ln -s /dev/stdout link");
  for (const std::string& verb :
       Words{"export", "scenario save", "recording csv --every 50 " + sample}) {
    EXPECT_THAT(succeeds("boidsctl --json " + verb + " plain").out, StartsWith("{"));
    // The verbs share the code that follows a name, so one of them tries every name.
    const Words others =
        verb == "export" ? Words{"/dev/stdout", "/dev/fd/1", "/dev/fd/3", "link"} : Words{};
    for (const std::string& name : Words{"-"} + others) {
      folder.write("all", "before\n");
      const Finished finished =
          succeeds(joined({"boidsctl --json", verb, name, ">> all 3>&1"}, " "));
      EXPECT_EQ(content("all"), "before\n" + content("plain")) << verb << " " << name;
      EXPECT_THAT(finished.err, StartsWith("{"));
    }
  }
  // This descriptor is the shell's.
  succeeds("exec > all; echo before; boidsctl export /proc/$$/fd/1; boidsctl export - > plain");
  EXPECT_EQ(content("all"), "before\n" + content("plain"));
  EXPECT_THAT(names(), ElementsAre("all", "link", "plain"));
}

TEST_F(Files, SimulatePutsItsSummaryOnStderrOnlyWhenStdoutHasData) {
  for (const std::string flag : {"--out", "--measures", "--trajectories"}) {
    const std::string start = classic + "--ticks 3 " + flag;
    succeeds(start + " plain");
    for (const std::string name : {" -", " /dev/stdout"}) {
      const Finished finished = succeeds(start + name);
      EXPECT_EQ(finished.out, content("plain"));
      EXPECT_THAT(finished.err, HasSubstr("state_hash"));
    }
    folder.write("third", "before\n");
    EXPECT_THAT(succeeds(start + " /dev/fd/3 3>> third").out, HasSubstr("state_hash"));
    EXPECT_EQ(content("third"), "before\n" + content("plain"));
  }
}

TEST_F(Files, NamesThatCannotWorkAreRefused) {
  succeeds("ln -s a.csv link; ln -s loop loop; echo old > old.csv");
  for (const auto& [flags, cause] : std::vector<std::pair<std::string, std::string>>{
           {"--out - --measures /dev/stdout", "standard output is named for two outputs"},
           {"--out /dev/fd/3 --measures - 3>&1", "is named for two outputs"},
           {"--out a.csv --measures link", "a.csv is named for two outputs"},
           {"--out old.csv --measures - >> old.csv", "old.csv is named for two outputs"},
           {"--out a.csv --measures /dev/fd/3 3>&-", "cannot write /dev/fd/3: Bad file"},
           {"--out /dev/stdin < old.csv", "cannot write /dev/stdin: Bad file"},
           {"--out loop", "cannot write loop: Too many levels"},
           {"--scenario - --from - <<< count=1", "standard input is named for two inputs"}}) {
    expect_failure(shell(classic + "--ticks 1 " + flags), 1, cause);
  }
  EXPECT_THAT(names(), ElementsAre("link", "loop", "old.csv"));
  EXPECT_EQ(content("old.csv"), "old\n");
}

TEST_F(Files, ADashIsStdin) {
  start_server();
  const std::string one_boid = "printf 'x,y,vx,vy\\n1,2,3,4\\n' | ";
  const std::string offline = "boids-server simulate --ticks 0 --json ";
  for (const std::string& line :
       {one_boid + offline + "--from -", "echo count=1 | " + offline + "--scenario -",
        "echo set.count=1 | " + offline + "--config -", one_boid + "boidsctl --json import -",
        std::string("echo count=1 | boidsctl --json session create other --scenario -")}) {
    EXPECT_EQ(nlohmann::json::parse(succeeds(line).out)["boids"], 1) << line;
  }
  succeeds("echo count=7 | boidsctl reset -");
  EXPECT_EQ(server->json({"status"})["boids"], 7);
  expect_failure(shell("echo noise=-1 | boidsctl reset -"), 1, "stdin:1: noise");
  expect_failure(shell("echo x,vx | boidsctl import -"), 1, "stdin:1: the header lacks");
}

TEST_F(Files, ARecordingGoesThroughPipes) {
  start_server();
  const Finished piped =
      succeeds("boidsctl record - --seconds 0.1 | tee copy | boidsctl recording csv - -");
  EXPECT_THAT(piped.err, HasSubstr("recorded 0:00"));
  EXPECT_EQ(piped.out, succeeds("boidsctl recording csv copy -").out);
  EXPECT_THAT(piped.out, HasSubstr(",49,boid\n"));
  const std::string info = succeeds("boidsctl recording info copy").out;
  EXPECT_EQ(succeeds("boidsctl recording info - < copy").out, info);
  EXPECT_EQ(succeeds("boidsctl recording info <(cat copy)").out, info);
  expect_failure(shell("boidsctl recording info - < /dev/zero"), 1, "stdin is not a Boids");

  folder.write("all", "before\n");
  succeeds("boidsctl record /dev/stdout --seconds 0.1 >> all");
  EXPECT_THAT(content("all"), StartsWith("before\n\x89\x42oids"));
  EXPECT_THAT(shell("script -qec 'boidsctl record - --seconds 1' /dev/null < /dev/null").out,
              HasSubstr("a recording is not text"));
}

TEST_F(Files, AnOutputThroughALinkReplacesItsTargetWholeOrNotAtAll) {
  start_server();
  succeeds("ln -s target inner; ln -s inner link");
  for (const std::string& line : Words{classic + "--ticks 1 --out link", "boidsctl export link",
                                       "boidsctl record link --overwrite --seconds 0.1"}) {
    succeeds("echo old > target; chmod 640 target");
    expect_failure(shell("ulimit -f 1; " + line), 1, "cannot write link: File too large");
    EXPECT_EQ(content("target"), "old\n") << line;
    EXPECT_THAT(names(), ElementsAre("inner", "link", "target"));
    succeeds(line);
    EXPECT_GT(content("target").size(), 1024);
    EXPECT_EQ(succeeds("readlink link; stat -c %a target").out, "inner\n640\n");
  }
  succeeds("rm target; boidsctl export link");
  EXPECT_THAT(content("target"), StartsWith("x,y,"));
}

TEST_F(Files, OneOverTheLimitIsRefusedUnread) {
  succeeds("truncate -s 513M big.csv");
  for (const std::string& reader :
       Words{classic + "--ticks 1 --from", classic + "--ticks 1 --scenario",
             "boids-server --listen 127.0.0.1:0 --config"}) {
    // The shell shares the file's position with the program.
    const Finished finished =
        shell("exec < big.csv; " + reader + " -; head -1 /proc/self/fdinfo/0");
    EXPECT_THAT(finished.err, HasSubstr("stdin is larger than the limit"));
    EXPECT_EQ(finished.out, "pos:\t0\n");
  }
  expect_failure(shell(classic + "--ticks 1 --scenario - < /dev/zero"), 1, "larger than the limit");
}

TEST_F(Files, AnEmptyUnknownTableLoadsWithAWarning) {
  start_server();
  folder.write("a.toml", "count = 3\n[cohesion]\n[cohesoin]\n");
  for (const char* line :
       {"boids-server simulate --ticks 0 --scenario a.toml", "boidsctl reset a.toml",
        "boidsctl session create b --scenario a.toml"}) {
    EXPECT_THAT(succeeds(line).err,
                testing::EndsWith(": a.toml:3: ignoring the unknown, empty table "
                                  "'cohesoin'; did you mean 'cohesion'?\n"));
  }
  const std::string config = folder.write(
      "config.toml", "allow_origin = []\norigins = []\n[limit]\n[limits]\n[set.flee]\n[set.fly]\n");
  const Server configured({"--config", config});
  const auto warning = [&](const std::string& line, const std::string& key) {
    return "warning: " + config + line + ": ignoring the unknown, empty table or list " + key +
           "\n";
  };
  EXPECT_THAT(configured.log(), StartsWith(warning(":2", "'origins'") + warning(":4", "'limits'") +
                                           warning(":6", "'set.fly'")));
}

class Signals : public Files {
 protected:
  /// One after another, with no pause, until the process has ended.
  static Finished storm(Process& process) {
    const Time limit = Clock::now() + std::chrono::seconds(60);
    while (process.running() && Clock::now() < limit) {
      for (const int number : {SIGINT, SIGTERM, SIGHUP}) process.signal(number);
    }
    return process.wait();
  }

  /// The real script, beside a library that finds the programs already built in `bin`.
  void copy_run_script(const std::string& bin) const {
    succeeds("mkdir lib; cp '" + source_path("scripts/run") + "' run");
    folder.write("lib/build.sh", "set -euo pipefail\nbin='" + bin +
                                     "'\nsay() { :; }; set_up() { :; }\n"
                                     "configure() { :; }; build() { :; }\n");
  }

  /// Lets a flock fly in the server that `launch` starts, and stops it.
  void expect_no_rewind(const std::string& launch, const std::function<void(Process&)>& stop) {
    const Words flags{"--listen", "127.0.0.1:0", "--data-dir", folder.path("data")};
    Process process(command("exec " + launch + " --scenario classic " + joined(flags, " ")));
    const std::string line = process.first_line();
    ASSERT_THAT(line, StartsWith("listening on ")) << process.err();
    net::Loop loop;
    Guest guest(loop,
                line.substr(line.find("ws:")) + "#" + content_of(folder.path("data/admin.token")));
    ASSERT_TRUE(guest.sees_ticks(6));
    stop(process);
    const Server again({"--data-dir", folder.path("data")});
    ASSERT_TRUE(again.logs("resumed classic at tick "));
    const std::string log = again.log();
    EXPECT_GE(std::stoull(log.substr(log.find("at tick ") + 8)), guest.snapshot.tick());
  }
};

TEST_F(Signals, TheServerStoresExactlyAtAHangup) {
  expect_no_rewind("boids-server", [](Process& process) {
    process.signal(SIGHUP);
    EXPECT_EQ(process.wait().code, 0);
  });
}

TEST_F(Signals, TheServerStoresExactlyInAStormOfThem) {
  expect_no_rewind("boids-server", [](Process& process) { EXPECT_EQ(storm(process).code, 0); });
}

TEST_F(Signals, AServerUnderNohupOutlivesAHangup) {
  const Server detached({"--scenario", "classic"}, {"nohup"});
  detached.process().signal(SIGHUP);
  net::Loop loop;
  EXPECT_TRUE(Guest(loop, detached.url()).sees_ticks(6));
}

TEST_F(Signals, TheRunScriptEndsOnlyOnceItsServerHasStored) {
  copy_run_script(program_path(""));
  // A terminal signals the whole group. The burst is for the script alone.
  for (const auto& numbers :
       std::vector<std::vector<int>>{{SIGINT}, {SIGHUP}, {SIGINT, SIGTERM, SIGHUP}}) {
    expect_no_rewind("setsid ./run", [&](Process& script) {
      for (const int number : numbers)
        kill(numbers.size() == 1 ? -script.id() : script.id(), number);
      EXPECT_THAT(script.wait().code, testing::AnyOf(130, 143));
      EXPECT_EQ(kill(-script.id(), 0), -1) << "a process of its group outlives the script";
    });
  }
}

TEST_F(Signals, TheRunScriptWaitsForWhicheverCommandAHangupMeets) {
  copy_run_script(folder.path(""));
  // This boidsctl hangs up on the whole group at one command, and is then slow to end.
  folder.write("boidsctl", R"(#!/bin/bash
    [[ "${*:3}" == "$AT"* ]] || exec boidsctl "$@"
    trap '' HUP TERM
    kill -HUP 0
    sleep 0.3)");
  succeeds("chmod +x boidsctl; ln -s '" + program_path("boids-server") + "'");
  // The first start leaves an invite, and only the last gets far enough to revoke it.
  for (const std::string at : {"watch", "token list", "token revoke", "invite"}) {
    Process script(command("exec setsid ./run --listen 127.0.0.1:0 --data-dir data"), {{"AT", at}});
    EXPECT_EQ(script.wait().code, 143) << at;
    EXPECT_EQ(kill(-script.id(), 0), -1) << "a process outlives the script at " << at;
    const Server again({"--data-dir", folder.path("data")});
    EXPECT_EQ(again.ctl({"token", "list"}).out.find("The link of") == std::string::npos,
              at == "invite");
  }
}

TEST_F(Signals, SimulateLeavesNoFile) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    Process process(command("exec " + endless + "--out a.csv --measures b.csv --trajectories -"));
    ASSERT_THAT(process.first_line(), StartsWith("tick,"));
    process.signal(number);
    EXPECT_EQ(process.wait().code, 1);
    EXPECT_THAT(process.err(), HasSubstr("interrupted at tick"));
    EXPECT_THAT(names(), ElementsAre());
  }
}

TEST_F(Signals, RepeatedOnesEndAStuckRunAndLeaveNoFile) {
  // Nothing ever reads the pipe, and the first tick's rows do not fit into it.
  ASSERT_EQ(mkfifo(folder.path("pipe").c_str(), 0600), 0);
  Process process(
      command("exec " + endless + "--set count=50000 --out a.csv --trajectories - 1<> pipe"));
  succeeds("head -c 1 pipe");
  EXPECT_GT(storm(process).code, 128);
  EXPECT_THAT(names(), ElementsAre("pipe"));
}

TEST_F(Signals, AClosedPipeEndsItsWriterAndLeavesNoFile) {
  start_server();
  EXPECT_EQ(shell("timeout 60 " + endless + "--out a.csv --trajectories - | head -1").code,
            128 + SIGPIPE);
  EXPECT_THAT(names(), ElementsAre());
  for (const std::string& writer :
       Words{endless + "--measures -", "boidsctl watch", "boidsctl record -"})
    expect_failure(shell("trap '' PIPE; timeout 60 " + writer + " | true"), 1, "standard output");
}

TEST_F(Signals, BoidsctlLeavesNoFileWhileItWaitsForTheServer) {
  start_server();
  server->process().signal(SIGSTOP);
  for (const auto& [verb, number] : {std::pair("export", SIGINT), std::pair("export", SIGHUP),
                                     std::pair("scenario save", SIGTERM)}) {
    Process process(command(std::string("exec boidsctl ") + verb + " out"), environment);
    EXPECT_TRUE(comes_to_hold(1));
    process.signal(number);
    EXPECT_EQ(process.wait().code, 128 + number);
    EXPECT_THAT(names(), ElementsAre());
  }
  server->process().signal(SIGCONT);
}

TEST_F(Signals, RecordFinishesItsFile) {
  start_server();
  for (const std::string name : {"hangup", "storm"}) {
    Process process(command("exec boidsctl record " + name), environment);
    ASSERT_TRUE(eventually([&] { return shell("boidsctl recording info " + name).code == 0; }));
    process.signal(SIGHUP);
    EXPECT_EQ((name == "storm" ? storm(process) : process.wait()).code, 0);
    EXPECT_EQ(server->json({"recording", "info", folder.path(name)})["cut_short"], false);
  }
}

}  // namespace
}  // namespace boids::test
