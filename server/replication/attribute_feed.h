#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/world/view.h"

// Which attributes each client is sent. A value that it may not see never gets as far as a message.
namespace rubble {

/// A tick's attributes, with the teams that say who may see them.
struct AttributeState {
    AttributeState() = default;
    explicit AttributeState(const View& view);

    AttributeTable table;
    /// Of each player who has a character.
    std::map<std::string, int> teams;
};

/// How the attributes moved from one state to another, worked out once for all clients.
class AttributeDelta {
public:
    AttributeDelta() = default;
    AttributeDelta(const AttributeState& before, const AttributeState& now);

    bool empty() const { return transitions_.empty(); }
    /// What one client must be told. A spectator's name is not among the teams, so it gets what is public.
    std::vector<AttributeChange> changes_for(const std::string& name) const;
    /// Whether that is just what a spectator is told.
    bool is_public_for(const std::string& name) const;

private:
    struct Reader {
        const std::string& name;
        /// None without a character.
        std::optional<int> team;
    };
    struct Readers {
        Visibility visibility = Visibility::server;
        std::string owner;
        /// The owner's, or 0.
        int team = 0;

        bool include(const Reader& reader) const;
    };
    struct Transition {
        AttributeChange change;
        /// False if only its readers may have changed.
        bool is_new = true;
        Readers before;
        Readers now;
    };
    enum class Told : std::uint8_t { nothing, removal, value };

    template <typename Visit>
    void for_each_told(const std::string& name, Visit visit) const;

    std::vector<Transition> transitions_;
    std::map<std::string, int> teams_before_;
    std::map<std::string, int> teams_now_;
};

/// All that one client may see of a state.
std::vector<AttributeChange> visible_attributes(const AttributeState& state, const std::string& name);

}  // namespace rubble
