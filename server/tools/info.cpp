#include "server/tools/info.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "common/core/hash.h"
#include "common/core/text.h"
#include "server/content/level/layer_roles.h"

namespace rubble {
namespace {

using InfoJson = nlohmann::ordered_json;

InfoJson level_facts(const Level& level) {
    InfoJson layers = InfoJson::array();
    for (const Layer& layer : level.layers) {
        if (layer.kind == LayerKind::generated) continue;
        layers.push_back({{"name", layer.name},
                          {"role", role_name_of(layer)},
                          {"cells", std::ssize(layer.cells) - std::ranges::count(layer.cells, 0U)}});
    }
    return {{"level", level.name},
            {"width", level.bounds.width},
            {"height", level.bounds.height},
            {"layers", layers},
            {"objects", level.object_count}};
}

std::string plain_fact(const InfoJson& value) {
    return value.is_string() ? printable(value.get_ref<const std::string&>()) : value.dump();
}

std::string facts_text(const InfoJson& facts, bool as_json) {
    if (as_json) return facts.dump(-1, ' ', false, InfoJson::error_handler_t::replace) + "\n";
    std::string text;
    for (const auto& fact : facts.items()) {
        if (fact.key() != "layers") {
            std::string label = fact.key();
            std::ranges::replace(label, '_', ' ');
            text += fmt::format("{:<21}{}\n", label, plain_fact(fact.value()));
            continue;
        }
        for (const InfoJson& layer : fact.value()) {
            text += fmt::format("{:<21}\"{}\": {}, {} cells\n", "layer", plain_fact(layer["name"]),
                                plain_fact(layer["role"]), plain_fact(layer["cells"]));
        }
    }
    return text;
}

}  // namespace

std::string level_info(const Level& level, bool as_json) {
    return facts_text(level_facts(level), as_json);
}

std::string recording_info(const RecordingFile& recording, bool as_json) {
    constexpr std::array endings{"whole", "cut", "damaged"};
    const Extent& extent = recording.extent();
    const Provenance& provenance = recording.provenance();
    const MatchSetup& setup = recording.setup();
    InfoJson facts{{"ticks", extent.last_tick},
                   {"seconds", std::round((extent.last_tick - extent.first_tick) * tick_seconds * 100) / 100},
                   {"ending", endings.at(static_cast<std::size_t>(extent.ending))}};
    if (extent.ending == FileEnding::damaged) facts["damage"] = extent.damage;
    if (extent.unwritten_ticks > 0) facts["unwritten_ticks"] = extent.unwritten_ticks;
    if (extent.first_tick > 0) facts["first_tick"] = extent.first_tick;
    if (const auto& continuation = recording.continuation()) {
        facts.update({{"earlier_files", continuation->earlier_files},
                      {"first_file", continuation->first_file},
                      {"previous_file", continuation->previous_file}});
    }
    facts["kind"] = recording.label().is_save ? "save" : "recording";
    if (recording.label().match_id != 0) facts["match"] = hash_text(recording.label().match_id);
    facts["checkpoints"] = recording.checkpoints().size();
    if (!recording.checkpoints().empty()) facts["last_checkpoint"] = recording.checkpoints().back().tick();
    facts.update(level_facts(*setup.level));
    facts["seed"] = setup.seed;
    if (setup.rules) facts["rules"] = setup.rules->name;
    facts.update({{"format_version", recording.sections().format_version()},
                  {"simulation_revision", provenance.simulation_revision},
                  {"physics_fingerprint", hash_text(provenance.physics_fingerprint)},
                  {"build", provenance.build},
                  {"file_bytes", recording.sections().size()},
                  {"header_bytes", extent.header_bytes},
                  {"input_track_bytes", extent.input_bytes},
                  {"view_track_bytes", extent.view_bytes},
                  {"checkpoint_bytes", extent.checkpoint_bytes}});
    return facts_text(facts, as_json);
}

}  // namespace rubble
