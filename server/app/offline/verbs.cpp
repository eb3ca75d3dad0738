#include "common/cli/csv_flags.hpp"
#include "common/core/text.hpp"
#include "server/app/options.hpp"
#include "server/sim/edits/timeline.hpp"
#include "server/sim/measures/measure_table.hpp"

namespace boids::app {
namespace {

constexpr std::uint64_t max_ticks = 100'000'000;

Result<> read_cue(const std::string& text, std::vector<sim::Cue>& cues) {
  const std::size_t colon = std::min(text.find(':'), text.size());
  const std::size_t dash = std::min(text.find('-'), colon);
  const auto tick = parse_unsigned(trimmed(text.substr(0, dash)));
  const auto end =
      dash == colon ? tick : parse_unsigned(trimmed(text.substr(dash + 1, colon - dash - 1)));
  const auto pair = cli::parse_pair(text.substr(std::min(colon + 1, text.size())));
  if (!tick || !end || !pair) {
    return Error{
        "must be TICK:KEY=VALUE, such as 600:noise=2, or for a glide such as 0-600:noise=2, not " +
        in_quotes(text)};
  }
  if (*end < *tick || *end - *tick > sim::max_glide_ticks) {
    return Error{"must end its glide within " + counted(sim::max_glide_ticks, "tick") +
                 " after its start, not as in " + in_quotes(text)};
  }
  cues.push_back({*tick, static_cast<std::uint32_t>(*end - *tick), {{pair->key, pair->value}}});
  return Done{};
}

void add_run_options(const cli::Command& verb, Options& options) {
  verb.whole(
      {"--ticks", "N",
       "How many ticks to run; 60 are a second. Only a game may leave it out, to play one round"},
      options.ticks, 0, max_ticks);
  verb.option({"--at", "TICK[-END]:KEY=VALUE",
               "Change a parameter at that tick, or let it glide until END; may be repeated"},
              [&options](const std::string& text) { return read_cue(text, options.cues); })
      .repeatable();
  verb.flag("--ease", "Start and end the glides of --at gently", options.eases);
  verb.text({"--from", "FILE.csv", "Start from these boids, or from a frame of these tracks"},
            options.from);
  cli::add_import_flags(verb, options.import);
}

void add_measure_option(const cli::Command& verb, Options& options) {
  verb.option({"--add-measure", "NAME",
               "Also work out a costly measure: " + joined(sim::costly_measures(), " or ") +
                   "; may be repeated"},
              [&options](const std::string& text) -> Result<> {
                options.added_measures.push_back(text);
                if (sim::chosen_measures(options.added_measures)) return Done{};
                return Error{"must be " + joined(sim::costly_measures(), " or ") + ", not " +
                             in_quotes(text)};
              })
      .repeatable()
      .suggests(sim::costly_measures());
}

void add_simulate(const cli::Program& program, Options& options) {
  const cli::Command verb = program.verb("simulate", "Run a world offline, at full speed",
                                         [&options] { options.mode = Options::Mode::simulate; });
  add_world_options(verb, options);
  add_run_options(verb, options);
  verb.whole({"--start-tick", "N",
              "With --from, the tick at which that file's run ended. Without, run to this tick "
              "first, and write nothing until then"},
             options.start_tick, 0, max_ticks);
  verb.text({"--out", "FILE.csv", "Write the boids after the last tick"}, options.out);
  verb.text({"--measures", "FILE.csv", "Write the measures over time"}, options.measures);
  verb.text({"--trajectories", "FILE.csv", "Write every boid over time"}, options.trajectories);
  verb.text({"--things", "FILE.csv", "Write the predators, leaders and creatures over time"},
            options.things);
  verb.text({"--record", "FILE.boids", "Write a recording of every tick, for boids-viewer --video"},
            options.recording);
  verb.whole({"--every", "N",
              "Ticks between the rows of --measures, --trajectories and --things (default: 1)"},
             options.every, 1, max_ticks);
  add_measure_option(verb, options);
  verb.text({"--save-scenario", "FILE.toml", "Write a scenario that repeats this run"},
            options.saved_scenario);
  verb.flag("--json", "Print the summary as JSON, with all that made the run", options.json);
  verb.examples(
      {"boids-server simulate --scenario classic --ticks 600 --out flock.csv",
       "boids-server simulate --scenario classic --ticks 600 --from flock.csv --start-tick 600",
       "boids-server simulate --scenario mill --ticks 3000 --measures mill.csv --every 10",
       "boids-server simulate --scenario vicsek --ticks 2000 --at 1000:noise=5 --measures -",
       "boids-server simulate --ticks 600 --trajectories flight.csv.gz",
       "boids-server simulate --scenario words --ticks 600 --at 0-600:view.zoom=2 --ease --record "
       "words.boids",
       "boids-server simulate --scenario hawks --set game.bots=8",
       "boids-server simulate --scenario bench --threads 1 --ticks 300 --json"});
}

void add_sweep(const cli::Program& program, Options& options) {
  const cli::Command verb =
      program.verb("sweep", "Run every combination of some values, and write a row for each run",
                   [&options] { options.mode = Options::Mode::sweep; });
  add_scenario_options(verb, options);
  const auto option = [&](const cli::Label& label, auto* read) {
    return verb.option(
        label, [&options, read](const std::string& text) { return read(text, options.sweep); });
  };
  option({"--vary", "KEY=A,B,C|KEY=FROM:TO:COUNT",
          "A parameter's values, or COUNT evenly spaced ones; may be repeated"},
         read_vary)
      .repeatable()
      .suggests(cli::Topic::settings);
  verb.text({"--design", "FILE.csv", "A column for each key, and a row for each combination"},
            options.sweep.design.path);
  option({"--seeds", "N|FROM:TO",
          "Run each combination with N seeds, from the scenario's own up, or with those from FROM "
          "to TO (default: 1)"},
         read_seeds);
  add_run_options(verb, options);
  verb.whole({"--burn-in", "TICKS",
              "Leave so many of the first ticks out of the statistics (default: half of the run)"},
             options.sweep.burn_in, 0, max_ticks);
  option({"--until", "'MEASURE<VALUE'|'MEASURE>VALUE'",
          "Stop a run once this holds, and add the columns stop_tick and condition_met"},
         read_until)
      .repeatable();
  verb.text({"--out", "FILE.csv", "Gets the values, the seed, each measure's mean, and state_hash"},
            options.out)
      .required();
  verb.whole({"--every", "N", "Measure only every so many ticks, which is faster (default: 1)"},
             options.every, 1, max_ticks);
  add_measure_option(verb, options);
  option({"--add-statistic", joined(statistic_names(), "|"),
          "Also give this for each measure, in columns such as polarization_sd; may be repeated"},
         read_statistic)
      .repeatable()
      .suggests(statistic_names());
  option({"--shard", "I/N", "Do only the I-th of N shares of the runs; I counts from 1"},
         read_shard);
  option({"--join", "PART-{}.csv",
          "Run nothing, but check and join the shards' tables; {} stands for 1, 2 and so on"},
         read_join);
  add_threads_option(verb, options);
  verb.examples(
      {"boids-server sweep --scenario vicsek --vary noise=0:6:13 --seeds 5 --ticks 2000 "
       "--out order.csv",
       "boids-server sweep --scenario classic --vary count=100,1000 --vary "
       "alignment.weight=0:2:5 --ticks 600 --out -",
       "boids-server sweep --scenario vicsek --seeds 11:20 --ticks 5000 --burn-in 0 --until "
       "'polarization>0.9' --add-statistic max --out -"});
}

void add_measure(const cli::Program& program, Options& options) {
  const cli::Command verb = program.verb(
      "measure", "Work out polarization and the other measures for each frame of animals' tracks",
      [&options] { options.mode = Options::Mode::measure; });
  verb.arguments({"file", "FILE.csv", "A file of tracks, or one for each animal"},
                 options.track_files);
  cli::add_track_flags(verb, options.import);
  verb.text({"--out", "FILE.csv", "Gets the columns time, boids and the measures"}, options.out)
      .required();
  add_measure_option(verb, options);
  verb.text({"--scenario", "NAME|FILE",
             "Measure in this scenario's world, with its edges (default: in open space)"},
            options.scenario)
      .suggests(cli::Topic::scenarios);
  verb.pairs(
          {"--set", "KEY=VALUE",
           "measure.cell or measure.radius, in the file's units; with --scenario, any parameter"},
          options.settings)
      .suggests(cli::Topic::settings);
  verb.examples({"boids-server measure fish.csv --out measures.csv",
                 "boids-server measure birds.txt --columns x=east,y=north,id=ring --out -"});
}

}  // namespace

void add_offline_verbs(const cli::Program& program, Options& options) {
  add_simulate(program, options);
  add_sweep(program, options);
  add_measure(program, options);
}

std::string offline_usage_fault(const Options& options) {
  if (options.mode == Options::Mode::sweep) {
    if (options.seed) return "a sweep takes --seeds N or --seeds FROM:TO, and no --seed";
    if (!options.sweep.parts.empty() && options.sweep.shard)
      return "give --shard or --join, not both";
  } else if (options.mode == Options::Mode::simulate) {
    if (options.every && (options.measures + options.trajectories + options.things).empty())
      return "--every needs --measures, --trajectories or --things";
    if (!options.added_measures.empty() && options.measures.empty())
      return "--add-measure needs --measures";
  } else {
    return "";
  }
  if (options.eases && std::ranges::none_of(options.cues, &sim::Cue::over))
    return "--ease needs a glide, such as --at 0-600:view.zoom=2";
  const csv::ImportOptions& import = options.import;
  if (options.from.empty() && (import.frame || import.fit || !import.columns.empty() ||
                               import.velocity || !(import.part + import.missing).empty()))
    return "--frame, --columns, --part, --missing, --velocity and --fit need --from";
  return "";
}

}  // namespace boids::app
