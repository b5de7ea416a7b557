#include "server/sim/commands.h"

#include <utility>

#include "server/sim/stage.h"

namespace rubble {
namespace {

template <typename... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};
template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace

void apply_command(Stage& stage, const Command& command) {
    std::visit(Overloaded{
                   [&](const Join& joining) { join(stage, joining); },
                   [&](const Leave& leaving) { leave(stage, leaving.player); },
                   [&](const SetInput& change) { set_input(stage, change.player, change.input); },
                   [&](const Shoot& shot) { launch(stage, shot, {}); },
                   [&](const Restart&) { begin_round(stage, stage.round.number + 1); },
                   [&](const auto& edit) { stage.arena->pending.emplace_back(edit); },
               },
               command);
}

void apply_pending(Stage& stage) {
    for (const auto& change : std::exchange(stage.arena->pending, {})) {
        std::visit(Overloaded{
                       [&](const Carve& disc) { carve(stage, disc); },
                       [&](const Fill& disc) { fill(stage, disc); },
                       [&](const Shatter& block) { shatter(stage, block); },
                       [&](const Explosion& explosion) { explode(stage, explosion); },
                   },
                   change);
    }
}

}  // namespace rubble
