#pragma once

#include "common/core/files.h"
#include "common/core/geometry.h"
#include "common/core/png.h"
#include "tests/web/page.h"

namespace rubble {

inline Image picture_in(const std::string& path) {
    return decode_png(read_file(path, 64 << 20));
}

inline double share_alike(const Image& a, const Image& b, std::optional<Rect> within = {}) {
    const Rect area = within.value_or(Rect{0, 0, a.width, a.height});
    double alike = 0;
    for (int y = area.y; y < area.bottom(); ++y) {
        for (int x = area.x; x < area.right(); ++x)
            alike += a.pixels.at(y * a.width + x) == b.pixels.at(y * b.width + x) ? 1 : 0;
    }
    return alike / area.width / area.height;
}

class WebPage : public testing::Test {
protected:
    static constexpr const char* shop_rules = R"(
        function rubble.on_command(player, name, args)
            if args.text == "shop" then rubble.menu(player, "buy", "Shop", {"rope", "<b>hat</b>"}) end
            if name == "buy" then rubble.message("bought " .. args.choice) end
        end)";
    static constexpr const char* ground_checksum = "JSON.parse(client().stateJson()).terrain.checksum";

    virtual BrowserEngine engine() const { return BrowserEngine::chromium; }

    void SetUp() override {
        if (!is_page_built()) GTEST_SKIP() << "the page is not built: ./run web";
        if (!is_installed(driver_program(engine())))
            GTEST_SKIP() << driver_program(engine()) << " is missing";
    }

    /// It is kept in build/screenshots, for a person to look at.
    static Image photograph(Page& page, const std::string& name) {
        const std::string folder = RUBBLE_BIN_DIR "/../screenshots";
        std::filesystem::create_directories(folder);
        const TemporaryFolder scratch;
        const std::string text =
            scratch.write("shot", page.command("/screenshot", nullptr).get<std::string>());
        const std::string path = folder + "/" + name + ".png";
        run_program({"sh", "-c", R"(base64 -d "$0" >"$1")", text, path});
        return picture_in(path);
    }

    /// In Chromium: scripts' faults and breaches of the content security policy, but not lost connections.
    static Words errors_on(Page& page) {
        Words errors;
        for (const nlohmann::json& entry : page.command("/se/log", {{"type", "browser"}})) {
            if (entry["level"] == "SEVERE" && entry["source"] != "network")
                errors.push_back(entry["message"]);
        }
        return errors;
    }

    TemporaryFolder folder_;
    std::string game_ = write_game(folder_, "shop", shop_rules);
};

}  // namespace rubble
