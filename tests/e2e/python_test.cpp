// The Python package and its examples.
#include <filesystem>

#include <gmock/gmock.h>

#include "tests/e2e/offline.hpp"
#include "tests/support/cluster.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

/// Those of a file in tests/e2e/python, or of one of its classes.
void expect_tests_to_pass(const std::string& file, const std::string& name = "") {
  const auto run_script = name == "Gymnasium" ? run_python_with_gymnasium : run_python;
  EXPECT_THAT(
      run_script("tests/e2e/python/python_" + file + ".py", name.empty() ? Words{} : Words{name})
          .err,
      testing::EndsWith("\nOK\n"));
}

TEST(PythonWorld, IsLikeASessionAndIsCopiedAndSurvivesAnyArgument) {
  expect_tests_to_pass("world");
}

TEST(PythonLearning, ObservesRewardsAndSteps) { expect_tests_to_pass("learning", "Environments"); }

TEST(PythonLearning, PlaysOnAServer) { expect_tests_to_pass("learning", "Live"); }

TEST(PythonLearning, PassesGymnasiumsChecks) { expect_tests_to_pass("learning", "Gymnasium"); }

TEST(PythonPackage, StepsSteersAndRaises) { expect_tests_to_pass("package", "Stepping"); }

TEST(PythonPackage, PlacesAndEditsZones) { expect_tests_to_pass("package", "Zones"); }

TEST(PythonPackage, RunsARound) { expect_tests_to_pass("games"); }

TEST(PythonPackage, ShowsInANotebook) { expect_tests_to_pass("notebook"); }

TEST(PythonPackage, AnalysesPositionsAndTracks) { expect_tests_to_pass("analysis"); }

TEST(PythonPackage, ComesThroughBreaks) { expect_tests_to_pass("package", "Breaks"); }

TEST(PythonPackage, TrustsAPrivateAuthority) {
  expect_tests_to_pass("package", "PrivateAuthority");
}

TEST(PythonPackage, AnEditableInstallImportsAndClaimsTheProtobufOfItsProtoc) {
  const Sandbox files;
  // This protoc states a version in the bindings, as those from release 25 do.
  const Finished installed = run({"bash", "-ec", R"(
      cd "$1"; mkdir copy; (cd "$0"; cp -r --parents CMakeLists.txt proto client/python "$1/copy")
      "$2" -m venv --system-site-packages --without-pip env
      cat > env/bin/protoc <<END
#!/bin/bash
"${2%/*}/protoc" "\$@" && sed -i '1a # Protobuf Python Version: 9.87.6' boids/v1/world_pb2.py
END
      chmod +x env/bin/protoc
      PATH=$PWD/env/bin:$PATH env/bin/python -m pip install --quiet --no-index --no-deps --no-build-isolation -e copy/client/python
      env/bin/python -c 'import boids, importlib.metadata as m; print(boids.__file__, m.requires("boids-client"))')",
                                  source_path(""), files.path(""), python()},
                                 {{"PYTHONPATH", ""}});
  EXPECT_THAT(installed.out, testing::AllOf(HasSubstr("/copy/client/python/boids/__init__.py"),
                                            testing::ContainsRegex("protobuf[ (]*>=9.87.6")))
      << installed.err;
}

TEST(PythonPackage, ItsWheelRunsAClosedLoopTwiceToTheSameHashOutsideTheCheckout) {
  const Sandbox files;
  // The base Python has the dependencies, so nothing is downloaded.
  const Finished installed = run({"bash", "-ec", R"(
      cd "$1"; mkdir copy; (cd "$0"; cp -r --parents CMakeLists.txt proto client/python "$1/copy")
      "$2" -m venv --system-site-packages --without-pip env
      PATH=${2%/*} env/bin/python -m pip wheel --quiet --no-index --no-deps --no-build-isolation ./copy/client/python
      rm -r copy; cp "$0/client/examples/chase.py" .
      env/bin/python -m pip install --quiet --no-index boids_client-*-py3-none-any.whl
      ls env/lib/*/site-packages/boids/{py.typed,v1/world_pb2.pyi})",
                                  source_path(""), files.path(""), python()});
  ASSERT_EQ(installed.code, 0) << installed.err;
  const auto chase = [&] {
    return run({files.path("env/bin/python"), files.path("chase.py"), "--steps", "300"},
               {{"BOIDS_SERVER", program_path("boids-server")}, {"PYTHONPATH", ""}});
  };
  const Finished first = chase();
  EXPECT_THAT(first.out,
              testing::MatchesRegex("tick 300, kills [1-9][0-9]*, state_hash [0-9a-f]{16}\n"))
      << first.err;
  EXPECT_EQ(chase().out, first.out);
}

TEST(PythonPackage, TheEnginesWheelNeedsNeitherTheCheckoutNorTheServersLibraries) {
#ifndef NDEBUG
  skip("only a release build leaves the wheel's objects in ccache");
#endif
  const Sandbox files;
  const auto pip_without = [&](const Words& packages) {
    std::string hidden;
    for (const auto& name : packages) hidden += "set(CMAKE_DISABLE_FIND_PACKAGE_" + name + " ON)\n";
    return run(
        {files.path("env/bin/python"), "-m", "pip", "install", "--no-index", "--no-build-isolation",
         files.path("copy/client/python"), files.path("copy/server/python")},
        {{"CMAKE_TOOLCHAIN_FILE", files.write("hidden.cmake", hidden)}, {"PYTHONPATH", ""}});
  };
  const Finished copied = run({"bash", "-ec", R"(
      cd "$0"; mkdir "$1/copy"
      cp -r --parents CMakeLists.txt LICENSE client/python cmake common proto scripts server "$1/copy"
      rm -rf "$1"/copy/*/python/build
      "$2" -m venv --system-site-packages --without-pip "$1/env")",
                               source_path(""), files.path(""), python()});
  ASSERT_EQ(copied.code, 0) << copied.err;
  EXPECT_THAT(pip_without({"fmt"}).err, testing::ContainsRegex("apt-get install .* libfmt-dev"));
  const Finished installed = pip_without({"Boost", "CLI11", "nlohmann_json", "OpenSSL", "SFML"});
  ASSERT_EQ(installed.code, 0) << installed.err;
  std::filesystem::remove_all(files.path("copy"));

  const auto step_after = [&](const std::string& first) {
    return run({files.path("env/bin/python"), "-c",
                first + "; import boids; print(boids.World('hunt', seed=1).step(9).hash, end='')"},
               {{"PYTHONPATH", ""}});
  };
  const std::string simulated = simulate({"--scenario", "hunt", "--seed", "1", "--ticks", "9"}).out;
  // Python's protobuf may share its library with the engine, so either must be able to come first.
  for (const char* first : {"import _boids_engine", "import boids"}) {
    const Finished finished = step_after(first);
    ASSERT_EQ(finished.out.size(), 16) << finished.err;
    EXPECT_THAT(simulated, HasSubstr(finished.out));
  }
  expect_failure(step_after("import _boids_engine; _boids_engine.version = '0.0.1'"), 1,
                 "boids-engine is of release 0.0.1");
}

TEST(PythonExample, EachPublishedResultGivesATableAndAPlot) {
  const Sandbox files;
  for (const auto& [result, row] : std::map<std::string, std::string>{
           {"vicsek", "polarization,\"4000 boids\",6,0.01"},
           {"couzin", "from a random start,\"polarization\",10,0.8"},
           {"leaders", "accuracy,\"200 boids\",0.5,1.000"},
           {"attack", "groups afterwards,\"the 7 nearest\",0,1.000"}}) {
    const std::string plot = files.path(result + ".png");
    const Finished finished = run_python("client/examples/published.py",
                                         {result, "--quick", "--seeds", "1", "--plot", plot});
    EXPECT_THAT(finished.out, HasSubstr(row)) << finished.err;
    EXPECT_THAT(content_of(plot), testing::StartsWith("\x89PNG"));
  }
}

TEST(PythonExample, BindersCumulantIsTwoThirdsInOrderAndOneThirdInDisorder) {
  const Sandbox files;
  const Finished finished =
      run_python("client/examples/binder.py", {"--quick", "--plot", files.path("a.png")});
  const auto rows = csv_rows(finished.out);
  ASSERT_EQ(rows.size(), 6) << finished.err;
  for (const CsvRow& row : rows) {
    const bool is_ordered = row.at("noise") == "1";
    EXPECT_NEAR(std::stod(row.at("binder")), is_ordered ? 2.0 / 3 : 1.0 / 3,
                is_ordered ? 0.01 : 0.1);
  }
  EXPECT_THAT(content_of(files.path("a.png")), testing::StartsWith("\x89PNG"));
}

TEST(PythonExample, TrainsAHawkThatBeatsARandomOneThreefold) {
  const Finished finished = run_python("client/examples/train_hawk.py", {"--generations", "1"});
  ASSERT_EQ(finished.code, 0) << finished.err;
  EXPECT_GE(std::stod(finished.out.substr(finished.out.rfind("birds, ") + 7)), 3) << finished.out;
}

TEST(PythonExample, RecoversKnownWeightsFromPositions) {
  const Finished finished = run_python("client/examples/fit_weights.py", {"--ticks", "150"});
  const auto rows = csv_rows(finished.out);
  ASSERT_EQ(rows.size(), 3) << finished.err;
  for (const CsvRow& row : rows)
    EXPECT_NEAR(std::stod(row.at("fitted")) / std::stod(row.at("true")), 1, 0.04) << finished.out;
}

TEST(PythonExample, SweepsAWeightThroughAnyServerOfAClusterAndPlotsIt) {
  Trio trio({"--require-token"});
  const Server& server = trio.any_but(&trio.owner_of("main"));
  const Sandbox files;
  const std::string key =
      server.json({"token", "create", "--role", "admin", "--all-sessions"})["token"];
  expect_failure(run_python("client/examples/sweep.py", {server.url()}), 1, "needs a token");
  const auto before = server.json({"get"});
  const Finished finished = run_python(
      "client/examples/sweep.py",
      {server.url(), "--token", key, "--values", "0", "2", "--plot", files.path("a.png")});
  ASSERT_EQ(finished.code, 0) << finished.err;
  const auto polarization_at = [&](const std::string& row) {
    return std::stod(finished.out.substr(finished.out.find(row) + row.size()));
  };
  EXPECT_GT(polarization_at("\n2,"), polarization_at("\n0,") + 0.2) << finished.out;
  EXPECT_THAT(content_of(files.path("a.png")), testing::StartsWith("\x89PNG"));
  EXPECT_EQ(server.json({"get"}), before);
  expect_failure(run_python("client/examples/sweep.py", {server.url() + "/none#" + key}), 1,
                 "there is no session 'none'");
}

}  // namespace
}  // namespace boids::test
