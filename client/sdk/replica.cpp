#include "client/sdk/replica.hpp"

#include "common/core/text.hpp"

namespace boids::sdk {

Replica Replica::from(const v1::Welcome& welcome) {
  Replica replica{printable(welcome.session()),
                  welcome.you(),
                  {welcome.parameters().begin(), welcome.parameters().end()}};
  replica.apply(welcome.state());
  return replica;
}

void Replica::apply(const v1::Update& update) {
  if (update.has_layout()) layout = update.layout();
  if (update.has_things()) things = update.things();
  if (update.has_members()) members = update.members();
  if (update.has_pace()) pace = update.pace();
  for (const v1::Setting& setting : update.settings()) settings[setting.key()] = setting.value();
  for (const std::string& key : update.dropped_keys()) settings.erase(key);
}

}  // namespace boids::sdk
