// The flags of add, list, move and remove, for each kind of thing, and clear.
#include <fmt/format.h>

#include "client/ctl/things.hpp"
#include "common/core/text.hpp"

namespace boids::ctl {
namespace {

/// "Its radius (default: 12 times boid.radius)".
std::string help_for(const ThingKindInfo::Property& property) {
  const std::string times =
      property.factor == 0.5F ? "half of " : number_text(property.factor) + " times ";
  return fmt::format("{} (default: {}{})", property.meaning, property.factor == 1 ? "" : times,
                     property.parameter);
}

void add_property_options(const cli::Command& verb, ThingArguments& arguments, bool has_defaults) {
  const ThingKindInfo& kind = kind_info(arguments.kind);
  const auto help = [&](const ThingKindInfo::Property& property) {
    return has_defaults ? help_for(property) : std::string(property.meaning);
  };
  if (kind.radius)
    verb.number({"--radius", "R", help(*kind.radius)}, arguments.radius, 0.001, 100'000);
  if (kind.strength)
    verb.number({"--strength", "S", help(*kind.strength)}, arguments.strength, -100, 100);
}

void add_corners_option(const cli::Command& verb, const cli::Label& label, Path& corners) {
  verb.option(label,
              [&corners](const std::string& text) -> Result<> {
                const std::vector<float> numbers = cli::parse_numbers(text);
                if (numbers.size() != 2)
                  return Error{"must be points such as 300,200 350,240, not " + in_quotes(text)};
                corners.push_back({numbers[0], numbers[1]});
                return Done{};
              })
      .several();
}

/// Those that `zone add` and `zone move` share.
void add_zone_options(const cli::Command& verb, ThingArguments& arguments,
                      const std::string& box_help) {
  const auto add_text = [&](const cli::Label& label, std::optional<std::string>& target) {
    verb.option(label, [&target](const std::string& text) -> Result<> {
      target = text;
      return Done{};
    });
  };
  verb.option({"--text", "TEXT", "Its outline is this line of text"},
              [&arguments](const std::string& text) -> Result<> {
                arguments.text = text;
                if (printable(text, SIZE_MAX) == text) return Done{};
                return Error{"must be one line of UTF-8, with no control characters"};
              });
  add_text({"--picture", "FILE", "Its outline is the dark or opaque part of this PNG or JPEG file"},
           arguments.picture);
  verb.option({"--box", "X,Y,W,H", box_help}, [&arguments](const std::string& text) -> Result<> {
    const std::vector<float> numbers = cli::parse_numbers(text);
    if (numbers.size() != 4)
      return Error{"must be left, top, width and height, as in 0,0,800,200, not " +
                   in_quotes(text)};
    v1::Box& box = arguments.box.emplace();
    box.set_left(numbers[0]);
    box.set_top(numbers[1]);
    box.set_width(numbers[2]);
    box.set_height(numbers[3]);
    return Done{};
  });
  const std::vector<std::string> all(does_names.begin(), does_names.end());
  verb.choice({"--does", "WHAT", "One of " + joined(all) + "; a new zone counts, unless told"}, all,
              arguments.does);
  add_text({"--species", "NAME", "The only species that it is for, or '' for all"},
           arguments.species);
  verb.whole({"--team", "N", "In a game, the team whose zone it is, or 0 for nobody's"},
             arguments.team, 0, 4);
}

Result<> check_new_zone(const ThingArguments& zone) {
  if (zone.at.has_value() + !zone.corners.empty() + zone.text.has_value() +
          zone.picture.has_value() !=
      1) {
    return Error{"give the zone one shape: --at, --points, --text or --picture"};
  }
  if (zone.radius && !zone.at) return Error{"--radius is for a disc, and needs --at"};
  if (zone.box && !zone.has_drawing()) return Error{"--box is only for --text and --picture"};
  return Done{};
}

void declare_new_zone(const cli::Command& verb, ThingArguments& arguments) {
  verb.argument({"zone-name", "NAME", "A letter, then up to 23 letters, digits, _ and -"},
                arguments.which);
  verb.point({"--at", "X,Y", "It is a disc with this centre"}, arguments.at);
  add_property_options(verb, arguments, true);
  add_corners_option(verb, {"--points", "X,Y", "It is a polygon with these corners"},
                     arguments.corners);
  add_zone_options(verb, arguments,
                   "What a text or a picture is fitted into (default: most of the world)");
  verb.number(
      {"--strength", "S", "Sets zone.NAME.strength: 0 lets go, and less bursts (default: 1)"},
      arguments.strength, -10, 10);
  verb.number({"--rate", "N", "Sets zone.NAME.rate: the boids that it emits in a second"},
              arguments.rate, 0, 10'000);
  verb.check([&arguments] { return check_new_zone(arguments); });
}

void declare_add(const cli::Command& verb, ThingArguments& arguments) {
  if (arguments.kind == ThingKind::zone) return declare_new_zone(verb, arguments);
  const ThingKindInfo& kind = kind_info(arguments.kind);
  if (kind.count_parameter.empty()) {
    verb.point({"--at", "X,Y", kind.two_ended ? "One end" : "Its centre"}, arguments.at).required();
  } else {
    verb.point({"--at", "X,Y[,Z]", "Where; with no Z, at mid-depth (default: a random place)"},
               arguments.at);
  }
  if (kind.two_ended) {
    verb.point({"--to", "X,Y", "The other end"}, arguments.to).required();
    add_corners_option(verb, {"--via", "X,Y", "The corners between its ends"}, arguments.corners);
  }
  add_property_options(verb, arguments, true);
}

/// The argument that says which thing is meant.
void add_which(const cli::Command& verb, ThingArguments& arguments, bool may_be_all) {
  const bool has_name = arguments.kind == ThingKind::zone;
  const cli::Label label{
      "id", std::string(has_name ? "NAME|ID" : "ID") + (may_be_all ? "|all" : ""),
      fmt::format("Its {}id, from 'boidsctl {} list'{}", has_name ? "name or " : "",
                  arguments.kind_name(), may_be_all ? "; or all" : "")};
  const auto read = [&arguments, has_name, may_be_all](const std::string& text) -> Result<> {
    arguments.which = text;
    if (has_name || (may_be_all && text == "all") ||
        parse_unsigned(text).value_or(UINT64_MAX) <= UINT32_MAX)
      return Done{};
    return Error{
        fmt::format("must be a number{}, not {}", may_be_all ? " or 'all'" : "", in_quotes(text))};
  };
  const cli::Option option = verb.option(label, read).required();
  if (may_be_all) option.suggests({"all"});
}

Result<> check_move(const ThingArguments& given) {
  if (given.text && given.picture) return Error{"give --text or --picture, not both"};
  if (given.to || given.end || given.radius || given.strength || given.box || given.does ||
      given.species || given.team || given.has_drawing())
    return Done{};
  return Error{kind_info(given.kind).radius ? "give --to, or something else to change"
                                            : "--to is required"};
}

void declare_move(const cli::Command& verb, ThingArguments& arguments) {
  const ThingKindInfo& kind = kind_info(arguments.kind);
  add_which(verb, arguments, false);
  verb.point({"--to", kind.is_upright() ? "X,Y" : "X,Y[,Z]",
              kind.two_ended      ? "Where its first end goes; without --end, the other follows"
              : kind.is_upright() ? "Where its centre goes"
                                  : "Where; with no Z, it keeps its height"},
             arguments.to);
  if (kind.two_ended) verb.point({"--end", "X,Y", "Where its other end goes"}, arguments.end);
  add_property_options(verb, arguments, false);
  if (arguments.kind == ThingKind::zone) {
    add_zone_options(verb, arguments,
                     "What a new text or picture is fitted into, or the outline is stretched to");
  }
  verb.check([&arguments] { return check_move(arguments); });
}

std::vector<std::string> examples_for(const ThingKindInfo& kind) {
  if (kind.kind == ThingKind::zone) {
    return {"boidsctl zone add title --does gather --text MUSEUM",
            "boidsctl zone move title --text OPEN --box 200,300,1200,300",
            "boidsctl set zone.title.strength=0",
            "boidsctl zone add maze --does block --picture maze.png",
            "boidsctl zone add pen --points 100,100 300,100 200,250",
            "boidsctl zone add spring --does emit --at 50,300 --radius 20 --rate 30",
            "boidsctl zone remove title"};
  }
  const std::string prefix = "boidsctl " + std::string(kind.name);
  return {prefix + " add --at 300,200" + (kind.two_ended ? " --to 300,500" : ""), prefix + " list",
          prefix + " move 3 --to 500,400", prefix + " remove 3", prefix + " remove all"};
}

void add_kind(Verbs& verbs, const ThingKindInfo& kind) {
  const std::string name(kind.name);
  ThingArguments& arguments = verbs.arguments<ThingArguments>() = {kind.kind};
  const cli::Command group =
      verbs.group(name, "Add, list, move or remove " + std::string(kind.description));
  group.examples(examples_for(kind));
  const auto verb = [&](const char* word, const std::string& does, auto action) {
    return verbs.add(group, word, does, action, arguments);
  };
  declare_add(verb("add", "Place a " + name, add_thing), arguments);
  verb("list", "Show each " + name + " with its id", list_things);
  declare_move(
      verb("move", "Put a " + name + " somewhere else" + (kind.radius ? ", or change it" : ""),
           move_thing),
      arguments);
  add_which(verb("remove", "Take a " + name + " away", remove_thing), arguments, true);
}

}  // namespace

void add_thing_verbs(Verbs& verbs) {
  for (const ThingKindInfo& kind : thing_kinds) add_kind(verbs, kind);
  verbs.add("clear", "Remove every placed thing, predators and leaders too",
            bare_command(v1::Request::kClear, "cleared"));
}

}  // namespace boids::ctl
