#include "client/io/keyring.h"

#include <gmock/gmock.h>

#include "common/core/error.h"
#include "common/core/files.h"
#include "tests/support/process.h"

namespace rubble {
namespace {

struct Keyring : testing::Test {
    KeptKey take(const std::string& name) const { return take_kept_key(folder.path() / "keys", name); }

    TemporaryFolder folder;
};

TEST_F(Keyring, GivesAPlayerTheSameKeyUnderAnyNameAndNobodyElseMayReadIt) {
    const Key first = take("ann").key;
    EXPECT_EQ(take("annie").key, first);
    using enum std::filesystem::perms;
    EXPECT_EQ(std::filesystem::status(folder / "keys/1.key").permissions(), owner_read | owner_write);
}

TEST_F(Keyring, GivesTwoClientsAtOnceAKeyEachAndTheSameAgainInAnyOrder) {
    KeptKey ann = take("ann");
    KeptKey bob = take("bob");
    const Key twin = take("ann").key;
    EXPECT_NE(ann.key, bob.key);
    EXPECT_THAT(twin, testing::Not(testing::AnyOf(ann.key, bob.key)));
    ann.lock.reset();
    bob.lock.reset();
    EXPECT_EQ(take("bob").key, bob.key);
    EXPECT_EQ(take("ann").key, ann.key);
}

TEST_F(Keyring, FillsAnEmptyFileButNeverReplacesOneThatIsNoKey) {
    const std::string empty = folder.write("empty", "");
    EXPECT_EQ(read_or_make_key(empty), read_or_make_key(empty));
    const std::string diary = folder.write("diary", "precious");
    EXPECT_THAT([&] { read_or_make_key(diary); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(diary)));
    EXPECT_EQ(text_of(read_file(diary, 100)), "precious");
}

}  // namespace
}  // namespace rubble
