#include "tests/server/content/fixtures.h"

// Maps as people draw them, often with another engine in mind.
namespace rubble {
namespace {

Scenario solid_layer_with(std::string_view objects) {
    return Folder()
        .with_map(fmt::format(R"(<objectgroup name="solid">{}</objectgroup>{})", objects, a_spawn))
        .load();
}

Mask filled(Rect area, std::initializer_list<Rect> rects) {
    Mask mask(area);
    for (const Rect rect : rects) mask.fill(rect, true);
    return mask;
}

TEST(LineAsGround, AFloorsTopIsTheLineAndAWallIsCentredOnIt) {
    for (const std::string class_name : {"", "solid", "Edge"}) {
        const Scenario scenario = solid_layer_with(fmt::format(
            R"(<object class="{}" x="10" y="40"><polyline points="0,0 30,0 30,-20"/></object>)", class_name));
        const Level& level = *scenario.setup.level;
        EXPECT_EQ(level.solid, filled(level.bounds, {{10, 40, 30, 2}, {39, 20, 2, 20}})) << class_name;
        EXPECT_EQ(level.layers.at(0).figures.size(), 2U);
        EXPECT_THAT(scenario.warnings, IsEmpty());
    }
}

TEST(LineAsGround, AFlatRectangleOrPolygonIsALineToo) {
    const auto level =
        solid_layer_with(R"(<object y="8" width="20"/><object y="30"><polygon points="0,0 20,0"/></object>)")
            .setup.level;
    EXPECT_EQ(level->solid, filled(level->bounds, {{0, 8, 20, 2}, {0, 30, 20, 2}}));
}

TEST(LineAsGround, ASeesawsPathInASolidLayerStaysAPath) {
    const auto level = solid_layer_with(R"(<object name="rail"><polyline points="0,0 30,0"/></object>
        <object class="seesaw" width="20" height="4">)" +
                                        properties({{"path", "rail"}}) + "</object>")
                           .setup.level;
    EXPECT_EQ(level->solid.count(), 0);
    EXPECT_EQ(level->seesaws.at(0).path.size(), 1U);
}

TEST(TileCollision, APolylineKeepsItsTopWhenTheTileIsFlipped) {
    const Level level =
        Folder()
            .with_tileset(
                R"(<tile id="0"><objectgroup><object y="3"><polyline points="0,0 8,0"/></object></objectgroup></tile>)")
            .with_map(row_layer(R"(name="solid")", "1,1073741825"))
            .level();
    EXPECT_EQ(level.solid, filled(level.bounds, {{0, 3, 8, 2}, {8, 5, 8, 2}}));
}

TEST(TileCollision, AClosedPolylineIsFilledAndATemplateGivesItsShape) {
    const Level level =
        Folder()
            .with(
                "half.tx",
                R"(<template><tileset firstgid="1" source="tiles.tsx"/><object width="8" height="4"/></template>)")
            .with_tileset(R"(<tile id="0"><objectgroup><object template="half.tx" y="4"/></objectgroup></tile>
        <tile id="1"><objectgroup><object><polyline points="0,0 6,0 6,6 0,6 0,0"/></object></objectgroup></tile>)")
            .with_map(row_layer(R"(name="solid")", "1,2"))
            .level();
    EXPECT_EQ(level.solid, filled(level.bounds, {{0, 4, 8, 4}, {8, 0, 6, 6}}));
}

TEST(ForeignClass, TakesItsLayersRoleWhateverItsPropertiesSay) {
    const auto level =
        solid_layer_with(R"(<object type="Wall" width="5" height="5">)" + properties({{"color", "red"}}) +
                         R"(</object><object type="Door" x="9" width="5" height="5">)" +
                         properties({{"collides", "false"}}) + "</object>")
            .setup.level;
    EXPECT_EQ(level->solid, filled(level->bounds, {{0, 0, 5, 5}}));
}

TEST(CollisionProperty, MakesATileAnObjectOrALayerSolid) {
    for (const std::string_view key : {"collides", "Collidable", "solid"}) {
        const std::string yes = properties({{key, "true"}});
        const Level level =
            Folder()
                .with_tileset(R"(<tile id="1">)" + yes + "</tile>")
                .with_map(
                    row_layer(R"(name="a")", "1,2") + row_layer(R"(name="b")", "0,0,0,1", yes) +
                    row_layer(R"(name="decoration")", "2") + row_layer(R"(name="far" parallaxx="0.5")", "2") +
                    R"(<objectgroup><object y="20" width="3" height="3">)" + yes + "</object></objectgroup>")
                .level();
        EXPECT_EQ(level.solid, filled(level.bounds, {{8, 0, 8, 8}, {24, 0, 8, 8}, {0, 20, 3, 3}})) << key;
        EXPECT_THAT(level.layers.at(0).cells, ElementsAre(1, 2));
    }
}

TEST(CollisionProperty, ATileThatSaysFalseIsOnlyDrawn) {
    const Level level =
        Folder()
            .with_tileset(R"(<tile id="0">)" + properties({{"collides", "false"}}) + "</tile>")
            .with_map(row_layer(R"(name="terrain")", "1,2"))
            .level();
    EXPECT_EQ(level.terrain.count(), 8);
    EXPECT_TRUE(level.layers.at(1).visible && level.layers[1].role == Role::decoration);
    EXPECT_THAT(level.layers[1].cells, ElementsAre(testing::Ne(0), 0));
}

TEST(PlayersStart, ServesOnlyWhereThereIsNoSpawn) {
    const std::string starts =
        R"(<object name="player-start" type="Location" x="1"/><object type="Hero" x="2"/>
        <object name="Spawn Point 2" x="1" width="4" height="4"/><object name="enemy spawn"/><object name="restart"/>)";
    EXPECT_THAT(Folder().with_objects(starts).level().spawns,
                ElementsAre(Spawn{{1, 0}}, Spawn{{2, 0}}, Spawn{{3, 2}}));
    EXPECT_THAT(Folder().with_objects(starts + R"(<object class="spawn" x="9"/>)").level().spawns,
                ElementsAre(Spawn{{9, 0}}));
}

TEST(LevelWarning, SaysThatThereIsNoSpawnUnlessATestPlacesEveryPlayer) {
    const auto warnings_with = [](const std::string& text) {
        return Folder().with("s.toml", "level = 'tiles.png'\nticks = 9\n" + text).load("s.toml").warnings;
    };
    EXPECT_THAT(warnings_with(""), ElementsAre(HasSubstr("tiles.png: the level has no spawn")));
    EXPECT_THAT(warnings_with("at = [{tick = 0, do = 'join', player = 'a'}]"),
                ElementsAre(HasSubstr("no spawn")));
    EXPECT_THAT(warnings_with("at = [{tick = 0, do = 'join', player = 'a', x = 1, y = 1}]"), IsEmpty());
    EXPECT_THAT(warnings_with("settings.match.spawn_players = false"), IsEmpty());
}

TEST(LevelWarning, NamesWhatIsLeftOutUnlessRulesMayReadIt) {
    Folder folder;
    folder.with_objects(R"(<object class="solid" width="5" height="5"/><object class="spawn"/>
        <object id="3" class="Trigger" width="5" height="5"/><object class="trigger"/>
        <object id="5" class="soild" width="5" height="5"/><object id="6"><polyline points="0,0 9,0"/></object>)");
    const auto slip = AllOf(HasSubstr("object 5: it is left out"), HasSubstr(R"(did you mean "solid"?)"));
    EXPECT_THAT(folder.load().warnings,
                ElementsAre(HasSubstr(R"(map.tmx:3: object 3: it is left out with 1 more in layer "things")"),
                            slip, HasSubstr("object 6: it is left out, as it has no class")));
    EXPECT_THAT(
        folder.with("a.lua", "").with("s.toml", "level = 'map.tmx'\nrules = 'a.lua'").load("s.toml").warnings,
        ElementsAre(slip));
}

TEST(LevelWarning, SuggestsTheLikeliestLayerToStandOn) {
    const auto warning_for = [](std::initializer_list<std::string_view> names) {
        std::string layers;
        for (const std::string_view name : names) layers += row_layer(fmt::format(R"(name="{}")", name), "1");
        return Folder().with_map(layers).load().warnings.at(0);
    };
    EXPECT_THAT(warning_for({"Background", "Foreground", "Low Ground"}),
                HasSubstr(R"(--layer "Low Ground")"));
    EXPECT_THAT(warning_for({"Background", "Low Ground", "Collision Map"}),
                HasSubstr(R"(--layer "Collision Map")"));
    EXPECT_THAT(warning_for({"Background", "Main"}), HasSubstr(R"(--layer "Main")"));
}

TEST(LevelWarning, ExpectsNoGroundWhereTheRulesMayBuildIt) {
    const auto warnings_with = [](std::string_view rules) {
        return Folder()
            .with("a.lua", rules)
            .with("s.toml",
                  "rules = 'a.lua'\nworld = {width = 99, height = 99}\nobject = [{class = 'spawn'}]")
            .load("s.toml")
            .warnings;
    };
    EXPECT_THAT(warnings_with("function rubble.on_start() rubble.fill(50, 90, 40) end"), IsEmpty());
    EXPECT_THAT(warnings_with("function rubble.on_start() end"),
                ElementsAre(HasSubstr("nothing to stand on")));
}

TEST(TemplateOverride, ReplacesAListOrAClassWholeAndLeavesOtherProperties) {
    Folder folder;
    folder.with("a.tx", R"(<template><object class="breakable" width="8" height="8"><properties>
        <property name="loot" type="list"><item value="a"/><item value="b"/></property>
        <property name="keys" type="list"><item value="red"/></property><property name="hp.max" value="9"/>
        <property name="debris" type="class"><properties><property name="impulse" type="int" value="7"/></properties></property>
        </properties></object></template>)");
    folder.with_objects(R"(<object template="a.tx"><properties><property name="keys" type="list"/>
        <property name="loot" type="list"><item value="c"/></property><property name="hp" value="1"/>
        <property name="debris" type="class"><properties><property name="spin" type="int" value="2"/></properties></property>
        </properties></object>)");
    folder.with("map.tmj", R"({"width": 10, "height": 10, "tilewidth": 8, "tileheight": 8, "layers": [
        {"type": "objectgroup", "objects": [{"template": "a.tx", "properties": [{"name": "keys", "type": "list", "value": []},
            {"name": "loot", "type": "list", "value": [{"type": "string", "value": "c"}]}, {"name": "hp", "value": "1"},
            {"name": "debris", "type": "class", "value": {"spin": 2}}]}]}]})");
    for (const char* file : {"map.tmx", "map.tmj"}) {
        const Level level = folder.level(file);
        EXPECT_THAT(level.objects.at(0).properties,
                    ElementsAre(Property{"debris.spin", 2.0}, Property{"hp", "1"}, Property{"hp.max", "9"},
                                Property{"loot.1", "c"}))
            << file;
        const DebrisSettings debris = with_overrides({}, level.tile_kinds.at(0).overrides).debris;
        EXPECT_EQ(debris.spin, 2);
        EXPECT_EQ(debris.impulse, Settings().debris.impulse);
    }
}

TEST(ForeignProperty, NeverFailsAMapAndReachesTheRulesAsItWasWritten) {
    Folder folder;
    folder.with("map.tmj", R"({"width": 10, "height": 10, "tilewidth": 8, "tileheight": 8,
        "properties": {"a": 1, "A": 2}, "propertytypes": {"a": "int", "A": "int"},
        "layers": [{"type": "objectgroup", "name": "things", "objects": [{"type": "crate", "width": 9, "height": 9, "properties": [
            {"name": "gen", "type": "class", "value": {"tiles": {"n": 1, "N": 2}, "polygon": {"sides": true}}},
            {"name": "loot", "type": "list", "value": [{"type": "int", "value": 3}, {"type": "class", "value": {"value": "x"}}]},
            {"name": "debris", "type": "class", "value": {"picture": "5"}}, {"name": "none", "type": "class", "value": {}},
            {"name": "weight", "type": "float", "value": 2}, {"name": "Weight", "value": "heavy"}]}]}]})");
    folder.with_objects(R"(<object type="crate" width="9" height="9"><properties>
        <property name="Weight" value="heavy"/><property name="weight" type="float" value="2"/>
        <property name="debris" type="class"><properties><property name="picture" value="5"/></properties></property>
        <property name="none" type="class"/><property name="gen" type="class"><properties>
            <property name="polygon" type="class"><properties><property name="sides" type="bool" value="true"/></properties></property>
            <property name="tiles" type="class"><properties><property name="n" type="int" value="1"/><property name="N" type="int" value="2"/></properties></property>
        </properties></property><property name="loot" type="list"><item type="int" value="3"/>
            <item type="class"><properties><property name="value" value="x"/></properties></item></property></properties></object>)");
    for (const char* file : {"map.tmj", "map.tmx"}) {
        const Level level = folder.level(file);
        EXPECT_EQ(level.props.at(0).weight, 2);
        EXPECT_THAT(level.objects.at(0).properties,
                    ElementsAre(Property{"Weight", "heavy"}, Property{"debris.picture", "5"},
                                Property{"gen.polygon.sides", true}, Property{"gen.tiles.N", 2.0},
                                Property{"gen.tiles.n", 1.0}, Property{"loot.1", 3.0},
                                Property{"loot.2.value", "x"}, Property{"weight", 2.0}))
            << file;
    }
    EXPECT_EQ(
        folder.with_map(row_layer(R"(name="breakable")", "1", properties({{"debris.picture", "5"}}))).error(),
        "it was accepted");
}

TEST(ParallaxOrigin, HasTheSignThatTheEditorWhichSavedTheMapGivesIt) {
    const auto origin_with = [](std::string_view version) {
        return Folder()
            .with_map("", fmt::format(R"(parallaxoriginx="100" parallaxoriginy="-5" {})", version))
            .level()
            .parallax_origin;
    };
    EXPECT_EQ(origin_with(R"(tiledversion="1.8.2")"), (Vec2{100, -5}));
    EXPECT_EQ(origin_with(R"(tiledversion="1.12.1")"), (Vec2{-100, 5}));
    EXPECT_EQ(origin_with(""), (Vec2{-100, 5}));
}

TEST(Heap, AThousandCratesOnOneSpotAreRefusedButAWallOfThemIsNot) {
    const auto crates = [](int step_px) {
        std::string objects;
        for (int i = 0; i < 1'000; ++i) {
            objects += fmt::format(R"(<object id="{}" class="crate" x="{}" y="{}" width="20" height="20"/>)"
                                   "\n",
                                   i + 1, i % 40 * step_px, i / 40 * step_px);
        }
        return Folder().with_objects(objects);
    };
    EXPECT_THAT(crates(0).error(),
                AllOf(HasSubstr("map.tmx:2: object 1: it overlaps 999 other bodies at (10, 10)"),
                      HasSubstr("object 2 on line 3, object 3 on line 4")));
    EXPECT_THAT(crates(2).error(), HasSubstr("too many to push apart"));
    EXPECT_EQ(crates(19).level().props.size(), 1'000U);
}

}  // namespace
}  // namespace rubble
