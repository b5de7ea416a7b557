// A SavedMatch to and from the tables of schema/checkpoint.fbs.
#include <cstring>

#include "common/protocol/value_codec.h"
#include "common/protocol/view_codec.h"
#include "common/world/fields/input_fields.h"
#include "schema/checkpoint_generated.h"
#include "server/sim/checkpoint/saved_match.h"

namespace rubble {
namespace {

namespace stored = fb::checkpoint;

constexpr std::size_t longest_saved_name_bytes = 1'024;
constexpr std::size_t most_saved_names = 65'536;
/// No speed, force or length in a match comes near this.
constexpr double largest_saved_number = 1e12;

template <typename Number>
Number bounded(Number number, const char* what, double limit = largest_saved_number) {
    if (!(std::abs(number) <= limit)) throw InputError("{} is out of range", what);
    return number;
}

Vec2 read_point(const stored::Point* point, const char* what, double limit = largest_saved_number) {
    return point == nullptr ? Vec2{}
                            : Vec2{bounded(point->x(), what, limit), bounded(point->y(), what, limit)};
}

auto write_numbers(flat::Builder& builder, const std::map<std::string, double>& numbers) {
    return flat::write_list(builder, numbers, [&](const auto& entry) {
        return stored::CreateNamedNumberDirect(builder, entry.first.c_str(), entry.second);
    });
}

std::map<std::string, double> read_numbers(
    const flatbuffers::Vector<flatbuffers::Offset<stored::NamedNumber>>* list) {
    const auto numbers = flat::read_list(list, 256, [](const stored::NamedNumber& number) {
        return std::pair(flat::read_text(number.name(), max_name_bytes),
                         bounded(number.value(), "a setting", INT32_MAX));
    });
    return {numbers.begin(), numbers.end()};
}

auto write_saved(flat::Builder& builder, const SavedCharacter& character) {
    std::map<std::string, double> controls;
    for (const ViewField<Input>& field : input_fields) {
        if (field.get(character.input) != 0) controls.emplace(field.name, field.get(character.input));
    }
    const auto account = flat::write_text(builder, character.account);
    const auto tuned = write_numbers(builder, character.tuned);
    const auto input = write_numbers(builder, controls);
    const Vec2 place = to_vec(character.destination.value_or(Pixel{}));
    const stored::Point destination(place.x, place.y);
    return stored::CreateCharacter(builder, account, character.own_character, tuned, character.gravity_scale,
                                   character.respawns_at, input, character.is_bot,
                                   character.destination ? &destination : nullptr);
}

SavedCharacter read_saved(const stored::Character& from) {
    SavedCharacter character{flat::read_text(from.account(), max_name_bytes), from.own_character(),
                             read_numbers(from.tuned()),
                             bounded(from.gravity_scale(), "a gravity scale", 100), from.respawns_at()};
    std::map<std::string, double> controls = read_numbers(from.input());
    for (const ViewField<Input>& field : input_fields)
        field.set(character.input, static_cast<std::int32_t>(controls[std::string(field.name)]));
    character.input = normalised(character.input);
    character.is_bot = from.bot();
    if (from.destination() != nullptr)
        character.destination =
            rounded(read_point(from.destination(), "a destination", 2.0 * max_coordinate_px));
    return character;
}

auto write_saved(flat::Builder& builder, const SavedBody& body) {
    const stored::Point velocity(body.velocity_px_per_s.x, body.velocity_px_per_s.y);
    const stored::Point offset(body.offset.x, body.offset.y);
    return stored::CreateBody(builder, body.velocity_px_per_s != Vec2{} ? &velocity : nullptr,
                              body.spin_deg_per_s, body.is_asleep, body.holder,
                              body.holder != 0 ? &offset : nullptr, flat::write_text(builder, body.freed_by),
                              body.travelled_px);
}

SavedBody read_saved(const stored::Body& from) {
    return {read_point(from.velocity(), "a body's velocity"),
            bounded(from.spin(), "a body's spin"),
            from.asleep(),
            from.holder(),
            read_point(from.offset(), "an attachment", 4.0 * max_coordinate_px),
            flat::read_text(from.freed_by(), max_name_bytes),
            std::abs(bounded(from.travelled(), "a seesaw's place"))};
}

auto write_saved(flat::Builder& builder, const SavedJoint& joint) {
    const JointDefinition& made = joint.origin.definition;
    const stored::Point ground(static_cast<float>(made.b.ground_pixel.x),
                               static_cast<float>(made.b.ground_pixel.y));
    const stored::Point axis(made.axis.x, made.axis.y);
    return stored::CreateJoint(
        builder, joint.body_a, joint.body_b, joint.origin.angle_a_deg, joint.origin.angle_b_deg,
        made.b.holder == JointHolder::ground ? &ground : nullptr, &axis, made.length_px, made.break_force,
        made.motor_speed, made.motor_force, made.stiffness_hz, made.damping, made.lower_limit,
        made.upper_limit, joint.origin.is_braked);
}

SavedJoint read_saved(const stored::Joint& from) {
    const auto size = [](float number) { return std::abs(bounded(number, "a joint's option")); };
    JointDefinition made{
        .axis = read_point(from.axis(), "a joint's axis"),
        .length_px = std::abs(bounded(from.length(), "a joint's length", 4.0 * max_coordinate_px)),
        .break_force = size(from.break_force()),
        .motor_speed = bounded(from.motor_speed(), "a motor's speed"),
        .motor_force = size(from.motor_force()),
        .stiffness_hz = size(from.stiffness()),
        .damping = size(from.damping()),
        .lower_limit = bounded(from.lower_limit(), "a joint's limit"),
        .upper_limit = bounded(from.upper_limit(), "a joint's limit")};
    if (from.ground() != nullptr) {
        made.b = {
            .holder = JointHolder::ground,
            .ground_pixel = rounded(read_point(from.ground(), "a joint's end", 2.0 * max_coordinate_px))};
    }
    return {from.body_a(),
            from.body_b(),
            {made, bounded(from.angle_a(), "a joint's angle"), bounded(from.angle_b(), "a joint's angle"),
             from.braked()}};
}

auto write_saved(flat::Builder& builder, const SavedProjectile& shot) {
    const stored::Point velocity(shot.velocity_px_per_s.x, shot.velocity_px_per_s.y);
    const auto owner = flat::write_text(builder, shot.owner);
    const auto own_keys = write_numbers(builder, shot.own_keys);
    const auto own_fragment = flat::write_text(builder, shot.own_fragment);
    return stored::CreateProjectile(builder, owner, &velocity, shot.age, shot.drilled_px, shot.shooter,
                                    own_keys, own_fragment);
}

SavedProjectile read_saved(const stored::Projectile& from) {
    return {flat::read_text(from.owner(), max_name_bytes),
            read_point(from.velocity(), "a projectile's velocity", 10.0 * max_speed_px_per_s),
            from.age(),
            bounded(std::max(from.drilled(), 0), "a projectile's depth", 1e9),
            from.shooter(),
            read_numbers(from.own_keys()),
            flat::read_text(from.own_fragment(), longest_saved_name_bytes)};
}

auto write_saved(flat::Builder& builder, const SomeChunks& chunks) {
    std::vector<std::uint32_t> numbers;
    std::vector<std::uint64_t> rows;
    for (const auto& [number, bits] : chunks) {
        numbers.push_back(number);
        rows.insert(rows.end(), bits.begin(), bits.end());
    }
    return stored::CreateChunksDirect(builder, &numbers, &rows);
}

SomeChunks read_saved(const stored::Chunks* from) {
    SomeChunks chunks;
    if (from == nullptr) return chunks;
    const std::size_t count = flatbuffers::VectorLength(from->numbers());
    if (flatbuffers::VectorLength(from->rows()) != count * chunk_side_px)
        throw InputError("a chunk lacks rows");
    for (flatbuffers::uoffset_t i = 0; i < count; ++i)
        std::memcpy(chunks[from->numbers()->Get(i)].data(), from->rows()->Data() + i * sizeof(Chunk),
                    sizeof(Chunk));
    return chunks;
}

auto write_saved(flat::Builder& builder, const SavedStress& stress) {
    const auto drawn = write_saved(builder, stress.drawn);
    const auto settled = write_saved(builder, stress.settled);
    const auto unchecked = flat::write_list(builder, stress.unchecked, [](Rect rect) {
        return stored::Rect(rect.x, rect.y, rect.width, rect.height);
    });
    return stored::CreateStress(builder, drawn, settled, unchecked);
}

SavedStress read_saved(const stored::Stress& from) {
    const auto side = [](int number) {
        return static_cast<int>(bounded<double>(number, "a place under load", 4.0 * max_coordinate_px));
    };
    return {read_saved(from.drawn()), read_saved(from.settled()),
            flat::read_list(from.unchecked(), 65'536, [&](const stored::Rect& rect) {
                return Rect{side(rect.x()), side(rect.y()), side(rect.width()), side(rect.height())};
            })};
}

auto write_saved(flat::Builder& builder, const std::string& name) {
    return builder.CreateString(name);
}

std::string read_saved(const flatbuffers::String& name) {
    return flat::read_text(&name, longest_saved_name_bytes);
}

template <typename List, typename Seen>
auto read_one_for_each(const List* list, const Seen& seen) {
    if (flatbuffers::VectorLength(list) != seen.size())
        throw InputError("a list has another length than the view's");
    return flat::read_list(list, seen.size(), [](const auto& one) { return read_saved(one); });
}

Bytes copy_of(const flatbuffers::Vector<std::uint8_t>* bytes) {
    const ByteView view = flat::read_bytes(bytes);
    return {view.begin(), view.end()};
}

}  // namespace

Bytes encode_checkpoint(const SavedMatch& match, const GroundCopy& ground) {
    flat::Builder builder(match.caches.size() + match.rules_variables.size() + 4'096);
    const auto list = [&](const auto& items) {
        return flat::write_list(builder, items, [&](const auto& item) { return write_saved(builder, item); });
    };
    // Braces fix the order in which the parts are written, so that every compiler gives the same bytes.
    const std::tuple fields{
        match.revision,
        write_layout(builder, Layout::current()),
        write_view(builder, match.view, Layout::current()),
        ground.write(builder),
        list(match.weapon_names),
        list(match.kind_names),
        list(match.material_names),
        list(match.characters),
        list(match.npcs),
        list(match.seesaws),
        list(match.props),
        list(match.pieces),
        list(match.joints),
        list(match.projectiles),
        match.random,
        match.ids.next_entity,
        match.ids.next_burst,
        static_cast<std::uint32_t>(match.next_spawn),
        match.blocks_lost,
        write_attribute_changes(builder, match.removed_attributes),
        flat::write_bytes(builder, match.rules_state),
        flat::write_bytes(builder, match.caches),
        flat::write_bytes(builder, match.rules_variables),
        match.stress ? write_saved(builder, *match.stress) : flatbuffers::Offset<stored::Stress>()};
    return flat::finish(
        builder,
        std::apply([&](auto... field) { return stored::CreateCheckpoint(builder, field...); }, fields));
}

SavedMatch decode_checkpoint(ByteView bytes, World* world) {
    // FlatBuffers reads in place, and needs the alignment that a part of a file may lack.
    const Bytes aligned(bytes.begin(), bytes.end());
    const auto& from = flat::verified<stored::Checkpoint>(aligned, "its buffer");
    if (world != nullptr) read_chunks(*from.ground(), *world);
    const auto names = [](const auto* list) {
        return flat::read_list(list, most_saved_names, [](const auto& name) { return read_saved(name); });
    };
    SavedMatch match{.revision = from.simulation_revision(),
                     .view = read_unchecked_view(*from.view(), read_layout(from.layout())),
                     .weapon_names = names(from.weapon_names()),
                     .kind_names = names(from.kind_names()),
                     .material_names = names(from.material_names()),
                     .random = from.random(),
                     .ids = {from.next_entity(), from.next_burst()},
                     .next_spawn = from.next_spawn(),
                     .blocks_lost = std::clamp<std::int64_t>(from.blocks_lost(), 0, INT64_MAX / 2),
                     .removed_attributes = read_attribute_changes(from.removed_attributes()),
                     .rules_state = copy_of(from.rules_state()),
                     .caches = copy_of(from.caches()),
                     .rules_variables = copy_of(from.rules_variables())};
    if (from.stress() != nullptr) match.stress = read_saved(*from.stress());
    match.characters = read_one_for_each(from.characters(), match.view.characters);
    match.npcs = read_one_for_each(from.npcs(), match.view.npcs);
    match.seesaws = read_one_for_each(from.seesaws(), match.view.seesaws);
    match.props = read_one_for_each(from.props(), match.view.props);
    match.pieces = read_one_for_each(from.pieces(), match.view.pieces);
    match.joints = read_one_for_each(from.joints(), match.view.joints);
    match.projectiles = read_one_for_each(from.projectiles(), match.view.projectiles);
    return match;
}

}  // namespace rubble
