#include "common/protocol/layout.h"

namespace rubble {

const Layout& Layout::v1() {
    using enum Predict;
    using enum Unit;
    // clang-format off
    static const Layout layout({
        {KindNumber::characters, "characters", 8, {
            {"x", px, linear}, {"y", px, linear}, {"fraction_x", subpixel, restless},
            {"fraction_y", subpixel, restless}, {"fall", subpixel_per_tick, restless}, {"aim", aim, restless},
            {"push", subpixel_per_tick}, {"grounded", flag}, {"frozen", flag}, {"riding", entity},
            {"anchor_x", subpixel}, {"anchor_y", subpixel}, {"move"}, {"weapon", weapon}, {"alive", flag},
            {"health"}, {"team"}, {"score"}, {"deaths"}}},
        {KindNumber::seesaws, "seesaws", 16, {
            {"x", subpixel, linear}, {"y", subpixel, linear}, {"angle", angle_step, linear},
            {"speed", angle_step_per_s, restless}, {"vx", subpixel_per_s}, {"vy", subpixel_per_s}}},
        {KindNumber::projectiles, "projectiles", 32, {
            {"x", subpixel, linear}, {"y", subpixel, linear}, {"heading", aim, restless}, {"weapon", weapon}}},
        {KindNumber::props, "props", 16, {
            {"x", subpixel, linear}, {"y", subpixel, linear}, {"angle", angle_step, linear}, {"class"},
            {"definition"}, {"width", px}, {"height", px}, {"health"}}},
    }, true);
    // clang-format on
    return layout;
}

}  // namespace rubble
