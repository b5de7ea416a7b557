#include <fmt/core.h>
#include <gmock/gmock.h>

#include "common/core/error.h"
#include "common/core/files.h"
#include "common/world/setting_fields.h"

namespace rubble {
namespace {

std::string error_of_setting(std::string_view key, std::string_view text) {
    try {
        Settings settings;
        set_setting(settings, key, text);
        check_weapons(settings.weapons);
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

template <typename Owner>
std::string reference_table(std::span<const Field<Owner>> fields) {
    std::string table = "| key | default | unit | range | meaning |\n| --- | --- | --- | --- | --- |\n";
    for (const Field<Owner>& field : fields) {
        const std::string value = field.text_of(field.default_value);
        table += fmt::format("| `{}` | {} | {} | {} | {} |\n", field.key, value, field.unit,
                             field.range_text(), field.help);
    }
    return table;
}

std::string builtin_weapons_table() {
    std::string table = "| weapon | differs from the defaults in |\n| --- | --- |\n";
    for (const Weapon& weapon : builtin_weapons()) {
        std::string differences;
        for (const Field<Weapon>& field : weapon_fields()) {
            if (field.get(weapon) == field.default_value) continue;
            differences +=
                fmt::format("{}`{}` {}", differences.empty() ? "" : ", ", field.key, field.get(weapon));
        }
        if (weapon.fragments > 0) differences += fmt::format(", `fragment` {}", weapon.fragment);
        table += fmt::format("| `{}` | {} |\n", weapon.name, differences.empty() ? "nothing" : differences);
    }
    return table;
}

TEST(Settings, HaveTheirStatedDefaults) {
    const Settings settings;
    EXPECT_EQ(settings.physics.gravity, 980);
    EXPECT_EQ(settings.terrain.click_radius, 30);
    EXPECT_EQ(settings.terrain.speck_size, 4);
    EXPECT_EQ(std::tuple(settings.character.width, settings.character.height, settings.character.max_step),
              std::tuple(10, 20, 4));
    EXPECT_EQ(settings.debris,
              (DebrisSettings{6, 600, 1, 1.2, 0.25, 5, 0.5, 0.5, false, false, false, 20'000}));
    EXPECT_EQ(settings.seesaw, (SeesawSettings{0.1, 2, 1, 35, false}));
}

TEST(Settings, AreReadAsPeopleTypeThem) {
    Settings settings;
    set_setting(settings, "Terrain.Click_Radius ", " 25.0");
    set_setting(settings, "debris.one_way", "TRUE");
    set_setting(settings, "weapons.Laser.speed", "+1e4");
    set_setting(settings, "weapons.laser.count", "2");
    EXPECT_EQ(settings.terrain.click_radius, 25);
    EXPECT_TRUE(settings.debris.one_way);
    EXPECT_EQ(std::tuple(settings.weapons.back().speed, settings.weapons.back().count),
              std::tuple(10'000.0, 2));
}

TEST(Settings, ErrorsSayWhatIsAllowed) {
    EXPECT_EQ(error_of_setting("debris.blocks_per_side", "5"),
              "debris.blocks_per_side must be 2, 4, 6, 8 or 10, not 5");
    EXPECT_THAT(error_of_setting("debris.blocks_per_side", "12"), testing::HasSubstr("2, 4, 6, 8 or 10"));
    EXPECT_EQ(error_of_setting("character.width", "9.5"),
              "character.width must be a whole number from 2 to 256, not 9.5");
    EXPECT_EQ(error_of_setting("debris.fade", "0,5"),
              "debris.fade must be a number from 0 to 60, not \"0,5\"");
    EXPECT_THAT(error_of_setting("physics.gravity", "nan"), testing::HasSubstr("must be a number"));
    EXPECT_EQ(error_of_setting("debris.lifetme", "1"),
              "unknown setting \"debris.lifetme\"; did you mean \"debris.lifetime\"?");
}

TEST(Weapons, FragmentsMustExistAndEnd) {
    EXPECT_THAT(error_of_setting("weapons.cluster.fragment", "bomlet"),
                testing::HasSubstr("did you mean \"bomblet\""));
    EXPECT_THAT(error_of_setting("weapons.bullet.fragments", "2"), testing::HasSubstr("never end"));
}

TEST(Settings, TheReferencePageHasTheDeclaredTables) {
    const Bytes page = read_file(RUBBLE_SOURCE_DIR "/docs/settings.md", 1 << 20);
    for (const std::string& table :
         {reference_table(setting_fields()), reference_table(weapon_fields()), builtin_weapons_table()}) {
        EXPECT_NE(text_of(page).find(table), std::string_view::npos) << "docs/settings.md should have:\n"
                                                                     << table;
    }
}

}  // namespace
}  // namespace rubble
