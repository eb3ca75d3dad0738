// What `cmake --install` and the Debian packages put on a system, and the scripts' set-up.
#include <filesystem>

#include <gmock/gmock.h>

#include "tests/support/manual.hpp"
#include "tests/support/server.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

TEST(Install, PutsWorkingProgramsTheSchemaTheLibraryAUnitAndTheManualUnderThePrefix) {
  const Sandbox prefix;
  const Finished installed = run({"cmake", "--install", program_path(".."), "--prefix",
                                  prefix.path("usr"), "--component", "server"});
  ASSERT_EQ(installed.code, 0) << installed.err;
  for (const std::string name : {"boids-server", "boidsctl"}) {
    EXPECT_THAT(run({prefix.path("usr/bin/" + name), "--version"}).out,
                testing::MatchesRegex(name + " [0-9.]+\n"));
    EXPECT_THAT(run({"ldd", prefix.path("usr/bin/" + name)}).out,
                testing::Not(testing::ContainsRegex("sfml|libGL|libX")));
    EXPECT_EQ(content_of(prefix.path("usr/share/bash-completion/completions/" + name)),
              content_of(source_path("packaging/completion.bash")));
    EXPECT_THAT(run({"gzip", "-dc", prefix.path("usr/share/man/man1/" + name + ".1.gz")}).out,
                testing::StartsWith(".TH " + name + " 1 "));
  }
  EXPECT_THAT(content_of(prefix.path("usr/lib/systemd/system/boids-server.service")),
              HasSubstr("ExecStart=" + prefix.path("usr/bin/boids-server ")));
  EXPECT_TRUE(
      std::filesystem::exists(prefix.path("usr/share/boids/proto/boids/v1/protocol.proto")));
  const Finished compared = run({"diff", "-r", source_path("server/scenario/library"),
                                 prefix.path("usr/share/boids/library")});
  EXPECT_EQ(compared.code, 0) << compared.out << compared.err;
  EXPECT_THAT(broken_links(prefix.path("usr/share/doc/boids-server")), testing::IsEmpty());

  const auto step_a_world = [&] {
    return run({python(), "-Bc", "import boids; print(boids.World('classic').step(3).tick)"},
               {{"PYTHONPATH", prefix.path("usr/share/boids/python")}});
  };
  expect_failure(step_a_world(), 1, "this needs the package boids-engine");
  run({"cmake", "--install", program_path(".."), "--prefix", prefix.path("usr"), "--component",
       "engine"});
  EXPECT_EQ(step_a_world().out, "3\n");
}

TEST(Install, TheDesktopEntryIsValid) {
  const Finished checked =
      run({"desktop-file-validate", source_path("packaging/boids-viewer.desktop")});
  EXPECT_EQ(std::pair(checked.code, checked.out), std::pair(0, std::string()));
}

TEST(Install, AManualPageHasEveryVerbWithItsFlagsAndExamples) {
  const Sandbox files;
  const std::string page =
      files.write("page.1", run({program_path("boidsctl")}, {{"BOIDS_MANUAL_PAGE", "1"}}).out);
  const Finished shown = run({"groff", "-man", "-Tascii", "-P-cbou", "-ww", page});
  EXPECT_EQ(shown.err, "");
  for (const char* text : {"boidsctl [OPTIONS] COMMAND", "boidsctl session configure\n",
                           "--return-after MINUTES", "boidsctl bookmark add 'Lesson 1'"})
    EXPECT_THAT(shown.out, HasSubstr(text));
}

/// What Tab offers at the end of the line. Bash gives the part after the last = as the word.
std::string completions(const std::string& line) {
  const std::string program = line.substr(0, line.find(' '));
  return run({"bash", "-c",
              R"(. "$0"; COMP_LINE=$2 COMP_POINT=${#2}; _boids "$1" "${2##*[ =\']}"; echo -n "${COMPREPLY[*]}")",
              source_path("packaging/completion.bash"), program_path(program), line})
      .out;
}

TEST(Install, CompletionKnowsVerbsFlagsScenariosAndParameters) {
  for (const auto& [line, expected] : std::vector<std::pair<std::string, std::string>>{
           {"boidsctl --json rec", "record recording"},
           {"boidsctl --session token session c", "configure copy create"},
           {"boidsctl lock ", "all edits rules"},
           {"boidsctl invite --role w", "watch"},
           {"boidsctl record --se", "--seconds --session"},
           {"boidsctl --url ", ""},
           {"boidsctl reset mi", "migration mill"},
           {"boidsctl reset hunt --pa", "--paused"},
           {"boidsctl reset hunt --set coun", "count="},
           {"boidsctl session create class --scenario hu", "hunt"},
           {"boidsctl set noise=1 cohesion.w", "cohesion.weight="},
           {"boidsctl set mod", "model="},
           {"boidsctl set model=st", "starling steering"},
           {"boidsctl set flee.enabled=", "false true"},
           {"boidsctl get lure", "lure.radius lure.strength"},
           {"boids-server --scenario=vi", "vicsek vision-rays"},
           {"boidsctl set 'formula.pu", "formula.push="},
           {"boidsctl wall remove ", "all"},
           {"boids-server --limit conn", "connections= connections_per_address="},
           {"boids-server --log-level w", "warning"},
           {"boids-server simulate --add-measure n", "neighbours"},
           {"boids-server scenarios cl", "classic"},
           {"boids-server sweep --vary noi", "noise="},
           {"boids-server simulate --set world.edges=w", "walls wrap"},
       })
    EXPECT_EQ(completions(line), expected) << line;
}

/// Runs scripts/build in a copy of the scripts, where only `programs` and the shell's tools exist.
Finished build_with(const std::map<std::string, std::string>& programs) {
  const Sandbox system;
  std::filesystem::create_directory(system.path("bin"));
  for (const auto& [name, script] : programs) {
    std::filesystem::permissions(system.write("bin/" + name, "#!/bin/sh\n" + script),
                                 std::filesystem::perms::owner_all);
  }
  return run({"bash", "-ec", R"(cd "$1"; cp -r "$0/scripts" "$0/packaging" .
      ln -s $(type -P bash dirname cat grep head awk cmp rm sed) bin; PATH=$PWD/bin scripts/build)",
              source_path(""), system.path("")});
}

TEST(Install, WithNoAptAndNoCondaTheScriptsSayInTwoLinesHowToGoOn) {
  const Finished finished = build_with({});
  expect_failure(finished, 1, "pixi, micromamba or conda");
  EXPECT_THAT(finished.err, HasSubstr("this system has no apt"));
  EXPECT_EQ(std::ranges::count(finished.err, '\n'), 2);
}

TEST(Install, WhereAptIsTooOldTheScriptsTurnToCondaForge) {
  const Finished finished = build_with({{"apt-get", "echo 'E: cmake is too old' >&2; exit 100"},
                                        {"sudo", "\"$@\""},
                                        {"micromamba", "echo \"$@\" >&2; exit 9"}});
  expect_failure(finished, 9, "--channel conda-forge gxx binutils cmake");
  EXPECT_THAT(finished.err, HasSubstr("cmake is too old"));
}

}  // namespace
}  // namespace boids::test
