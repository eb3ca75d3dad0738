#include "server/auth/keyring.hpp"

#include "common/core/text.hpp"
#include "server/auth/secret.hpp"
#include "server/store/store.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

v1::Token token_of_kind(v1::Token::Kind kind, std::uint64_t expires = 0) {
  v1::Token token;
  token.set_kind(kind);
  token.set_role(v1::ROLE_PLAY);
  token.set_expires(expires);
  return token;
}

v1::Token mint_key(auth::Keyring& keyring) {
  return *keyring.mint(token_of_kind(v1::Token::KIND_KEY), auth::new_secret());
}

TEST(Keyring, FindsACodeHoweverItIsTypedUntilItExpires) {
  auth::Keyring keyring;
  const v1::Token code =
      *keyring.mint(token_of_kind(v1::Token::KIND_INVITE, 100), auth::new_short_code());
  const std::string typed = lower_case(code.secret().substr(0, 4) + " " + code.secret().substr(5));
  EXPECT_EQ(keyring.find(typed, 99)->id(), code.id());
  EXPECT_EQ(keyring.find(typed, 99)->secret(), "");
  EXPECT_FALSE(keyring.find(typed, 100));
  EXPECT_FALSE(keyring.find(code.id(), 0));
}

TEST(Keyring, StoresNoSecretAndLoadsWhatWasNotRemoved) {
  auth::Keyring keyring;
  const v1::Token kept = mint_key(keyring);
  const v1::Token removed = mint_key(keyring);
  const auto disk = store::open_sqlite("");
  ASSERT_TRUE((*disk)->change_tokens(keyring.take_changes()));
  keyring.remove(removed.id());
  ASSERT_TRUE((*disk)->change_tokens(keyring.take_changes()));
  const auto stored = (*disk)->token_news(0).take();
  ASSERT_EQ(stored.changes.size(), 1);
  EXPECT_THAT(*stored.changes.at(kept.id()), testing::Not(testing::HasSubstr(kept.secret())));

  auth::Keyring loaded;
  loaded.absorb(stored, {});
  EXPECT_TRUE(loaded.find(kept.secret(), 0));
  EXPECT_FALSE(loaded.find(removed.secret(), 0));

  ASSERT_TRUE((*disk)->change_tokens({{"bad", "bytes"}}));
  auth::Keyring beside_damage;
  beside_damage.absorb(*(*disk)->token_news(0), {});
  EXPECT_EQ(beside_damage.size(), 1);
  EXPECT_TRUE(beside_damage.find(kept.secret(), 0));
}

TEST(Keyring, ChangesThatAreGivenBackDoNotUndoNewerOnes) {
  auth::Keyring keyring;
  const v1::Token kept = mint_key(keyring);
  const v1::Token removed = mint_key(keyring);
  const auto failed = keyring.take_changes();
  keyring.remove(removed.id());
  keyring.give_back(failed);

  const auto changes = keyring.take_changes();
  EXPECT_TRUE(changes.at(kept.id()));
  EXPECT_FALSE(changes.at(removed.id()));
}

TEST(Keyring, NewsFromOtherServersEndsTokensButNotThoseThatAreStillToBeStored) {
  auth::Keyring keyring;
  const v1::Token revoked_elsewhere = mint_key(keyring);
  keyring.take_changes();
  const v1::Token being_stored = mint_key(keyring);
  const auto under_way = keyring.take_changes();
  const v1::Token unstored = mint_key(keyring);
  auth::Keyring other;
  const v1::Token theirs = mint_key(other);

  EXPECT_THAT(keyring.absorb({1, true, other.take_changes()}, under_way),
              testing::ElementsAre(revoked_elsewhere.id()));
  EXPECT_FALSE(keyring.find(revoked_elsewhere.secret(), 0));
  for (const v1::Token& token : {being_stored, unstored, theirs})
    EXPECT_TRUE(keyring.find(token.secret(), 0));
}

TEST(Keyring, KeysHaveALimitThatPersonalTokensDoNotShare) {
  auth::Keyring keyring;
  const v1::Token first = mint_key(keyring);
  for (std::size_t i = 1; i < auth::Keyring::max_issued; ++i) mint_key(keyring);
  EXPECT_EQ(keyring.mint(token_of_kind(v1::Token::KIND_INVITE), auth::new_secret()).error().code,
            Error::Code::limit);
  EXPECT_TRUE(keyring.mint(token_of_kind(v1::Token::KIND_PERSONAL), auth::new_secret()));
  keyring.remove(first.id());
  EXPECT_TRUE(keyring.mint(token_of_kind(v1::Token::KIND_INVITE), auth::new_secret()));
}

}  // namespace
}  // namespace boids::test
